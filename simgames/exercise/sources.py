"""Where the exercises' sources are, and the data files that lie beside them."""

from pathlib import Path

from simgames.files import COURSE, Problem

STOCK = COURSE / "instructor" / "source"
CHAPTERS = "[0-9]*.ipynb"
MAX_DATA = 50_000_000  # bytes, for one exercise
SECRETS = (b"BEGIN SOLUTION", b"BEGIN HIDDEN TESTS")
CLUTTER = ("__pycache__", "Thumbs.db", "desktop.ini")


def is_stock(source: Path) -> bool:
    return source.resolve() == STOCK.resolve()


def teaching_folder(source: Path) -> Path | None:
    """The folder of lessons that these exercises belong to, if they are in one."""
    source = source.resolve()
    is_in_one = source.parts[-2:] == ("instructor", "source") and any(source.parents[1].glob(CHAPTERS))
    return source.parents[1] if is_in_one else None


def source_here() -> Path | None:
    """The exercises of the folder that the command was run in: a teaching folder, or the repository."""
    return next((path for path in (Path("instructor/source"), Path("course/instructor/source")) if path.is_dir()), None)


def exercise_paths(source: Path) -> dict[str, Path]:
    """The exercises in a source folder, by name."""
    paths = {path.stem: path for path in sorted(source.glob("*/*.ipynb")) if path.stem == path.parent.name}
    if not paths:
        raise Problem(f"{source} holds no exercise. Each is a folder with a notebook of the same name: war/war.ipynb.")
    return paths


def files_under(folder: Path) -> list[Path]:
    """Every file, but for those that Jupyter, Python, Office and the system leave about."""

    def is_clutter(path: Path) -> bool:
        return any(part.startswith((".", "~$")) or part in CLUTTER for part in path.relative_to(folder).parts)

    return sorted(path for path in folder.rglob("*") if path.is_file() and not is_clutter(path))


def data_files(notebook: Path) -> dict[str, bytes]:
    """Whatever else is in an exercise's folder, by its path from there. Another notebook is taken for a draft."""
    folder = notebook.parent
    paths = [path for path in files_under(folder) if path.suffix != ".ipynb"]
    if sum(path.stat().st_size for path in paths) > MAX_DATA:
        raise Problem(f"The data files in {folder} come to over {MAX_DATA / 1e6:.0f} MB, which is the limit.")
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    for name, content in files.items():
        if any(secret in content for secret in SECRETS):
            raise Problem(f"{folder / name} holds a solution or a hidden test, and students would get it. Move it.")
    return files


def refuse_clashing_data(data: dict[str, dict[str, bytes]]) -> None:
    """Students have every exercise in one folder, so two different files cannot share a name. `data` is by exercise."""
    first_owner: dict[str, str] = {}
    for exercise, files in data.items():
        for name, content in files.items():
            other = first_owner.setdefault(name.casefold(), exercise)
            if data[other].get(name) != content:
                raise Problem(f"{other} and {exercise} have different data files called {name}. Rename one of them.")
