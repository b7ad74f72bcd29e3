"""What any student can find: the stock solutions, and the package's own source. Work that is one of them is flagged."""

import ast
from collections.abc import Callable
from functools import cache

from ... import qwixx
from ...checks.strategy import fingerprint_of
from ..files import PACKAGE
from ..publishing.exercises import Exercise, find_exercise
from ..publishing.sources import STOCK, exercise_paths
from .answers import answers_in
from .flags import Flag
from .rows import Row
from .similarity import Piece, Work, given_passages

GAMES = ("war", "blackjack", "qwixx")
SHARE_FOR_A_COPY = 0.8  # of the solution's passages. Independent answers stay far below: see docs/performance.md.
FEWEST_PASSAGES = 100  # a solution that is shorter than this may be the only natural one


@cache
def _stock(name: str) -> Exercise | None:
    return find_exercise(name, STOCK) if name in exercise_paths(STOCK) else None


def public_solution(exercise: Exercise) -> Work | None:
    """It is public even if the instructor has changed their own version of the exercise."""
    stock = _stock(exercise.name)
    if not stock:
        return None
    answers = {name: answer for name, answer in answers_in(stock.source).items() if name not in exercise.dropped}
    return Work.of("the public solution", answers)


@cache
def package_source() -> Work:
    pieces = []
    for path in (path for game in GAMES for path in sorted((PACKAGE / game).glob("*.py"))):
        source = path.read_text("utf-8")
        lines = source.split("\n")
        for node in ast.parse(source).body:
            for function in node.body if isinstance(node, ast.ClassDef) else [node]:
                if isinstance(function, ast.FunctionDef):
                    text = "\n".join(lines[function.lineno - 1 : function.end_lineno])
                    pieces.append(Piece.of(f"{function.name}, in {path.parent.name}/{path.name}", text, is_code=True))
    return Work("the package's source", pieces)


@cache
def _public_strategies(name: str) -> dict[str, str]:
    """By fingerprint. The house's simpler strategies are left out, since an honest student may well invent one."""
    strategies = {"the house's planner": qwixx.house.planner, "the house's champion": qwixx.house.champion}
    if (stock := _stock(name)) and stock.entry:
        notebook: dict = {"qwixx": qwixx}
        exec("\n".join(cell.source for cell in answers_in(stock.source)[stock.entry].cells), notebook)
        strategies["the public solution"] = notebook[stock.entry]
    return {fingerprint_of(strategy): title for title, strategy in strategies.items()}


def share_of_solution(exercise: Exercise) -> Callable[[Work], float]:
    """A function that says how much of the public solution some work holds, leaving out the starter code."""
    solution = public_solution(exercise)
    telling = solution.passages - given_passages(exercise.released) if solution else set()
    return lambda work: len(telling & work.passages) / len(telling) if len(telling) >= FEWEST_PASSAGES else 0


def flag_public_work(exercise: Exercise, rows: list[Row]) -> None:
    share_of = share_of_solution(exercise)
    for row in rows:
        fingerprint = row.outcome.fingerprint
        if fingerprint and (title := _public_strategies(exercise.name).get(fingerprint)):
            row.flags.append(Flag("public", f"it plays just as {title} does"))
        elif (share := share_of(row.work)) >= SHARE_FOR_A_COPY:
            row.flags.append(Flag("public", f"it holds {share:.0%} of the public solution"))
