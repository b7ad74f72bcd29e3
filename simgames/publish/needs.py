"""The files that a notebook needs in order to work. Being needed never sends a file: it only stops a broken lesson."""

import ast
import posixpath
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Literal, NamedTuple

from simgames.publish.cells import cells_of, is_code, source_of
from simgames.publish.markdown import files_in_html, linked_files

MAY_HAVE_A_PATH = re.compile(r"\.\.|instructor|[/\\]\w|\w:\\")  # only such a cell is worth parsing


class Need(NamedTuple):
    path: str
    how: Literal["link", "import", "open"]


@lru_cache(maxsize=10_000)
def python_tree(source: str) -> ast.Module:
    """A cell's code, which may use IPython's own syntax. It is empty if the cell is not Python."""
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def has_gaps(code: str) -> bool:
    """Is something here left for a student to write?"""
    nodes = list(ast.walk(python_tree(code)))
    has_dots = any(isinstance(node, ast.Constant) and node.value is ... for node in nodes)
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    has_an_empty_function = any(isinstance(function.body[-1], ast.Pass) for function in functions)
    says_so = bool(re.search(r"(?i)NotImplementedError|your code", code)) or (len(nodes) == 1 and "..." in code)
    return has_dots or has_an_empty_function or says_so


def defined_in(code: str) -> set[str]:
    statements = python_tree(code).body
    targets = [target for node in statements if isinstance(node, ast.Assign) for target in node.targets]
    names = {node.name for node in statements if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return names | {target.id for target in targets if isinstance(target, ast.Name)}


def used_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(python_tree(code)) if isinstance(node, ast.Name)}


def _modules(node: ast.AST) -> Iterator[str]:
    """The files that an import may load, as paths without their ending."""
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
    if isinstance(node, ast.ImportFrom):
        names = [f"{node.module or ''}.{name}".strip(".") for name in names]
    for parts in (name.split(".") for name in names):
        for count in range(1, len(parts) + 1):
            yield "/".join(parts[:count])
            yield "/".join([*parts[:count], "__init__"])


def _names_in(node: ast.AST) -> list[str]:
    """What a string may name. In an f-string, each gap may be anything. A magic's string is a command line."""
    if isinstance(node, ast.JoinedStr):
        pattern = "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values)
        return [pattern] if re.search(r"\w/|\.\w", pattern) else []
    if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("get_ipython()."):
        return [word for part in node.args if isinstance(part, ast.Constant) for word in str(part.value).split()]
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and 0 < len(node.value) < 200:
        return [node.value, *re.findall(r"""\(\s*['"]([^'"]+)['"]""", node.value)]  # a check's case is code in a string
    return []


def _written_by(source: str) -> set[str]:
    """The files that this code makes. Students will make their own."""
    names = set(re.findall(r"(?m)\A%%(?:write)?file +(?:-a +)?(\S+)", source))
    for call in (node for node in ast.walk(python_tree(source)) if isinstance(node, ast.Call)):
        function = ast.unparse(call.func)
        modes = [*call.args[1:2], *(keyword.value for keyword in call.keywords if keyword.arg == "mode")]
        is_opened_afresh = function == "open" and any(re.match(r"'[wx]", ast.unparse(mode)) for mode in modes)
        if is_opened_afresh or re.search(r"\.(save\w*|to_\w+|imsave)$", function):
            names |= {name for argument in call.args[:1] for name in _names_in(argument)}
        elif re.search(r"\.write_(text|bytes)$", function):
            names |= {name for node in ast.walk(call.func) for name in _names_in(node)}
    return names


def paths_named(path: str, content: bytes) -> set[str]:
    """Whatever in a notebook may be a path into another folder."""
    cells = [cell for cell in cells_of(path, content) if MAY_HAVE_A_PATH.search(source_of(cell))]
    code = [source_of(cell) for cell in cells if is_code(cell)]
    names = {name for text in code for node in ast.walk(python_tree(text)) for name in _names_in(node)}
    names |= {name for cell in cells if not is_code(cell) for name in linked_files(source_of(cell))}
    return {name for name in names.difference(*map(_written_by, code)) if name.isprintable()}


def _needs_of_code(source: str, folder: str, existing: Collection[str]) -> Iterator[Need]:
    def from_folder(name: str) -> str:
        return posixpath.normpath(posixpath.join(folder, name))

    nodes = list(ast.walk(python_tree(source))) if existing else []
    for module in (module for node in nodes for module in _modules(node)):
        yield Need(from_folder(f"{module}.py"), "import")
    names = [name for node in nodes for name in _names_in(node)]
    folders = [name for name in names if any(path.startswith(f"{from_folder(name)}/") for path in existing)]
    if re.search(r"listdir|scandir|iterdir|walk\(", source):
        names += [f"{name}/*" for name in folders]
    for name in names:
        for path in {from_folder(posixpath.join(above, name)) for above in ["", *folders]}:  # Path("data") / "x.csv"
            if "*" in path and re.search(r"\w", name):
                yield from (Need(file, "open") for file in existing if _fits(file, path))
            else:
                yield Need(path, "import" if path.endswith(".py") and "%run" in source else "open")


def _fits(file: str, pattern: str) -> bool:
    return file.count("/") == pattern.count("/") and fnmatchcase(file, pattern)


def needs_of(path: str, content: bytes, existing: Collection[str], runs_in: str | None = None) -> set[Need]:
    """Those of the `existing` files that this one links to, imports or names in its code.

    A module opens files from the folder of the notebook that imports it, which is `runs_in`.
    """
    folder = posixpath.dirname(path)
    text = content.decode(errors="replace")
    links: list[str] = []
    needs: list[Need] = []
    made: set[str] = set()
    if path.endswith(".ipynb"):
        for cell in cells_of(path, content):
            if is_code(cell):
                needs += _needs_of_code(source_of(cell), folder, existing)
                made |= _written_by(source_of(cell)) if existing else set()
            elif cell["cell_type"] == "markdown":
                links += linked_files(source_of(cell))
    elif path.endswith(".py"):
        for place in {folder, folder if runs_in is None else runs_in}:
            needs += _needs_of_code(text, place, existing)
    elif path.endswith(".md"):
        links += linked_files(text)
    elif path.endswith(".html"):
        links += files_in_html(text)
    patterns = [posixpath.normpath(posixpath.join(folder, name)) for name in made]
    needs = [need for need in needs if not any(_fits(need.path, pattern) for pattern in patterns)]
    needs += [Need(posixpath.normpath(posixpath.join(folder, link)), "link") for link in links]
    return {need for need in needs if need.path in existing and need.path != path}
