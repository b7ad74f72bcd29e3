"""`simgames copy`: a folder from which a student can install the course and work, without the repository."""

import json
import os
import posixpath
import re
from importlib import metadata
from pathlib import Path

from ..files import PACKAGE, TEMPLATES, Problem, digest, is_edited, load_state, package_files, save_state, write
from .route import COURSE, in_order, read_route

STOCK = COURSE / "instructor" / "source"
LINK = re.compile(r"!?\[([^\]\n]*)\]\((?![a-z]+:|#)([^)#\s]+)[^)\s]*\)")  # to another file


def _exercises(source: Path) -> dict[str, tuple[bytes, Path]]:
    """Each exercise's released notebook and the path of its source. An instructor's own replace ours by name."""
    found = {p.stem: (p.read_bytes(), STOCK / p.stem / p.name) for p in sorted(COURSE.glob("exercises/*.ipynb"))}
    if source.resolve() != STOCK.resolve():
        from .exercises import exercise_paths, notebook_text, read_exercise  # only these need nbgrader

        for name, path in exercise_paths(source).items():
            found[name] = notebook_text(read_exercise(path).released).encode(), path
    return found


def _up_to(through: str, names: list[str]) -> list[str]:
    through = Path(through).name.removesuffix(".ipynb")
    for index, name in enumerate(names):
        if name == through or (through.isdigit() and name.startswith(f"{through:0>2}_")):
            return names[: index + 1]
    raise Problem(f"There is no lesson or exercise {through!r}. In order, they are: {', '.join(names)}.")


def _installation() -> dict[str, bytes]:
    """The students' part of the package, and the files that install it."""
    files = {
        f"src/helpers/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in package_files()
        if path.relative_to(PACKAGE).parts[0] not in ("classroom", "course", "__main__.py")
    }
    about = metadata.distribution("simulating-games")
    needs = [need for need in about.requires or [] if "extra ==" not in need]
    blanks = {"version": about.version, "needs": json.dumps(needs), "conda": "\n".join(f"  - {n}" for n in needs)}
    for path in (TEMPLATES / "handout").iterdir():
        files[path.name.removesuffix(".in")] = path.read_text("utf-8").format(**blanks).encode()
    return files


def _without_dead_links(name: str, content: bytes, present: set[str]) -> bytes:
    """A link to something that has not been handed out becomes plain text."""

    def mend(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link[2]))
        return link[0] if target in present else link[1]

    if name.endswith(".md"):
        return LINK.sub(mend, content.decode()).encode()
    if not name.endswith(".ipynb"):
        return content
    notebook, changed = json.loads(content), False
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "markdown" and (mended := LINK.sub(mend, text)) != text:
            cell["source"], changed = mended.splitlines(keepends=True), True
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode() if changed else content


def _give_to_owner(folder: Path, names: list[str]) -> None:
    """What root copies into a student's folder must belong to the student, or they could not save it."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        owner = folder.stat()
        for path in {folder / part for name in names for part in (Path(name), *Path(name).parents)}:
            is_inside = path.resolve().is_relative_to(folder.resolve())  # a link could lead anywhere
            if path.exists() and is_inside and path.lstat().st_uid == 0 != owner.st_uid:
                os.lchown(path, owner.st_uid, owner.st_gid)


def copy_course(folder: Path, through: str | None, solutions: bool, source: Path) -> None:
    """Write what is new. A file is replaced only if it is exactly as an earlier copy left it."""
    exercises, files = _exercises(source), _installation()
    stops = {stop.name: stop for stop in read_route()}
    about = {name: json.loads(released)["metadata"]["simgames"] for name, (released, _) in exercises.items()}
    names = in_order({name: about[name].get("after") for name in exercises})
    for name in _up_to(through, names) if through else names:
        if name not in exercises:
            files |= {part: (COURSE / part).read_bytes() for part in (stops[name].path, *stops[name].files)}
            continue
        files[f"exercises/{name}.ipynb"], path = exercises[name]
        if solutions:
            files[f"instructor/source/{name}/{name}.ipynb"] = path.read_bytes()
            for sample in COURSE.glob(f"instructor/sample_class/{name}/*.ipynb"):
                files[sample.relative_to(COURSE).as_posix()] = sample.read_bytes()
    for path in [*COURSE.glob("instructor/*.md"), *COURSE.glob("instructor/*/*.csv")] if solutions else []:
        files[path.relative_to(COURSE).as_posix()] = path.read_bytes()

    state = load_state(folder / ".simgames.json")
    written, kept = state.setdefault("written", {}), []
    present = set(files) | {name for name in written if (folder / name).exists()}
    try:
        for name, content in sorted(files.items()):
            path, content = folder / name, _without_dead_links(name, content, present)
            if is_edited(path, written.get(name), content):
                kept.append(name)
            else:
                if not path.exists() or path.read_bytes() != content:
                    write(path, content)
                written[name] = digest(content)
    finally:
        save_state(folder / ".simgames.json", state)
        _give_to_owner(folder, [*written, ".simgames.json"])
    print(f"The course is in {folder}. Its README.md says how to start.")
    if kept:
        print(f"Left as they were, since they have been changed: {', '.join(kept)}")
    if not solutions and any(name.startswith("instructor/") for name in present):
        print("Take care: its instructor folder still holds solutions from an earlier copy.")
