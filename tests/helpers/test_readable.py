"""Students read the package, and press Shift+Tab on it. These tests hold it to what they should find."""

import ast
import doctest
import importlib
import inspect
import re

import pytest

from helpers import blackjack as bj
from helpers import qwixx, war
from tests.support import pinning
from tests.support.samples import COURSE, ROOT

GAMES = {"war": war, "bj": bj, "qwixx": qwixx}
FILES = sorted(
    path for path in [*ROOT.glob("helpers/**/*.py"), *ROOT.glob("simgames/**/*.py")] if "templates" not in path.parts
)
WITH_EXAMPLES = [path for path in FILES if ">>> " in path.read_text("utf-8")]


def public_things():
    """Each public function, class, method and property, by its full name."""
    for name in pinning.public_names():
        package = next((package for package in pinning.PACKAGES if name.startswith(f"{package}.")), None)
        if package is None or ".stand_ins." in name:  # these stand in for an exercise's answers, which it describes
            continue
        thing = importlib.import_module(package)
        for part in name.removeprefix(f"{package}.").split("."):
            thing = getattr(thing, part, None)
        if inspect.isfunction(thing) or inspect.isclass(thing) or isinstance(thing, property):
            yield name, thing


@pytest.mark.parametrize("path", WITH_EXAMPLES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_the_examples_in_docstrings_are_true(path):
    module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    failed, tried = doctest.testmod(module, extraglobs=GAMES)
    assert tried and not failed


def test_every_public_name_says_what_it_is_for():
    def says_nothing(name, thing):
        words = thing.__doc__ or ""
        return not words or words.startswith(name.rpartition(".")[2] + "(")  # which is all that a dataclass writes

    assert [name for name, thing in public_things() if says_nothing(name, thing)] == []


def test_every_function_of_a_game_has_an_example():
    for game in GAMES.values():
        functions = [getattr(game, name) for name in game.__all__ if inspect.isfunction(getattr(game, name))]
        assert [function.__name__ for function in functions if ">>> " not in function.__doc__] == []


def test_every_field_is_explained_where_help_can_see_it():
    for name, thing in public_things():
        fields = getattr(thing, "_fields", None) or getattr(thing, "__dataclass_fields__", [])
        assert [field for field in fields if field[0] != "_" and field not in thing.__doc__] == [], name


def test_no_signature_spells_out_a_librarys_private_types():
    for name, thing in public_things():
        if inspect.isfunction(thing):
            assert "numpy." not in str(inspect.signature(thing)), name


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_games_reading_order_names_all_of_its_files(game):
    files = {path.name for path in ROOT.glob(f"{game.__name__.replace('.', '/')}/*.py")} - {"__init__.py"}
    assert set(re.findall(r"\w+\.py", game.__doc__)) == files


def test_the_chapters_send_their_readers_to_files_that_exist():
    text = "".join(path.read_text("utf-8") for path in COURSE.glob("*.ipynb"))
    named = set(re.findall(r"helpers/\w+/\w+\.py", text))
    assert {f"helpers/{game}/rules.py" for game in ("war", "blackjack", "qwixx")} <= named
    assert [path for path in named if not (ROOT / path).exists()] == []


def is_compressed(node):
    """`a, b = x, y`, other than a swap, or text that is multiplied by a comparison."""
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
        return {ast.unparse(part) for part in node.targets[0].elts} != {ast.unparse(part) for part in node.value.elts}
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        is_text = isinstance(node.left, ast.JoinedStr) or isinstance(getattr(node.left, "value", None), str)
        return is_text and isinstance(node.right, ast.Compare | ast.BoolOp)
    return False


def test_there_is_one_step_to_a_line():
    trees = {path: ast.parse(path.read_text("utf-8")) for path in FILES}
    assert [(path.name, n.lineno) for path, tree in trees.items() for n in ast.walk(tree) if is_compressed(n)] == []
