"""similarity.html: the class's work beside each other's, what is public, and an earlier year's."""

from contextlib import suppress
from pathlib import Path

from ..files import Problem, render, write
from ..intake.hand_ins import collect
from ..intake.rebuild import rebuild
from ..intake.roster import Student
from ..publishing.exercises import Exercise
from .answers import answers_in
from .public import package_source, public_solution
from .rows import Row
from .similarity import Pair, Work, given_passages, ranked_pairs

FEWEST_SHOWN = 10  # so that the instructor can see what an ordinary pair looks like
MAX_SHOWN = 150


def read_earlier(exercise: Exercise, path: Path) -> list[Work]:
    """An earlier class's hand-ins, as a folder, a zip, or the folder that they were graded into. None is run."""
    is_graded = (path / "grading.json").exists() and (path / "hand_ins").is_dir()
    works = []
    hand_ins = list(collect(path / "hand_ins" if is_graded else path, exercise))
    for hand_in in hand_ins:
        with suppress(Problem):
            answers = answers_in(rebuild(exercise, hand_in.notebook()).notebook)
            works.append(Work.of(f"{hand_in.sender.name} (an earlier class)", answers))
    if len(works) < len(hand_ins):
        print(f"Only {len(works)} of the {len(hand_ins)} hand-ins in {path} could be read as {exercise.name}.")
    return works


def _pairs(exercise: Exercise, rows: list[Row], teams: list[set[Student]], others: list[Work]) -> list[Pair]:
    """Partners are meant to be alike, so they are not shown beside each other."""
    students = {row.work: row.students for row in rows if row.answers}

    def are_partners(pair: Pair) -> bool:
        return any(team & students[pair.first] and team & students.get(pair.second, set()) for team in teams)

    ranked = ranked_pairs(list(students), others, given_passages(exercise.released))
    return [pair for pair in ranked if not are_partners(pair)]


def write_similarity_page(
    exercise: Exercise, rows: list[Row], teams: list[set[Student]], earlier: list[Work], out: Path
) -> str:
    """Returns what to tell the instructor about it."""
    solution = public_solution(exercise)
    pairs = _pairs(exercise, rows, teams, [*filter(None, [solution]), package_source(), *earlier])
    standing_out = sum(pair.stands_out for pair in pairs)
    page = render(
        "similarity.html",
        exercise=exercise,
        pairs=pairs[: min(MAX_SHOWN, standing_out + FEWEST_SHOWN)],
        standing_out=standing_out,
        flagged=[(row, flag) for row in rows for flag in row.flags if flag.kind == "public"],
        has_solution=bool(solution),
        earlier=len(earlier),
    )
    write(out / "similarity.html", page)
    count = {0: "no pair stands", 1: "1 pair stands"}.get(standing_out, f"{standing_out} pairs stand")
    names = "; ".join(f"{pair.first.label} and {pair.second.label}" for pair in pairs[: min(standing_out, 3)])
    return f"In similarity.html, {count} out" + (f". The most alike: {names}." if names else ".")
