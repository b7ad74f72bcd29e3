"""similarity.html: the class's work beside each other's, what is public, and an earlier year's."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from simgames.exercise.notebook import Exercise
from simgames.files import Problem, write
from simgames.intake.answers import answers_in
from simgames.intake.downloads import collect
from simgames.intake.rebuild import rebuild
from simgames.pages import render
from simgames.similarity.public import package_source, public_solution
from simgames.similarity.ranking import Pair, Text, given_texts, passages_in, ranked_pairs

FEWEST_SHOWN = 10  # so that the instructor can see what an ordinary pair looks like
MAX_SHOWN = 150


class Author(NamedTuple):
    text: Text
    teams: set[int]  # partners are meant to be alike, so they are not shown beside each other
    public: list[str]  # what is public in their work


def read_earlier(exercise: Exercise, path: Path) -> list[Text]:
    """An earlier class's submissions, as a folder, a zip, or the folder that they were graded into. None is run."""
    is_graded = (path / "grading.json").exists() and (path / "hand_ins").is_dir()
    texts = []
    if is_graded:  # it keeps each version that a student handed in, in a folder under their name
        files = [
            (kept.parts[-3], file) for kept in sorted(path.glob("hand_ins/*/*/*")) for file in collect(kept, exercise)
        ]
    else:
        files = [(file.sender.name, file) for file in collect(path, exercise)]
    for name, file in files:
        with suppress(Problem):
            answers = answers_in(rebuild(exercise, file.notebook()).notebook)
            texts.append(Text.of(f"{name} (an earlier class)", answers))
    if len(texts) < len(files):
        print(f"Only {len(texts)} of the {len(files)} submissions in {path} could be read as {exercise.name}.")
    return texts


def _pairs(exercise: Exercise, authors: list[Author], others: list[Text]) -> list[Pair]:
    teams = {author.text: author.teams for author in authors}
    ranked = ranked_pairs(list(teams), others, passages_in(given_texts(exercise.released)))
    return [pair for pair in ranked if teams[pair.first].isdisjoint(teams.get(pair.second, ()))]


def write_similarity_page(exercise: Exercise, authors: list[Author], earlier: list[Text], out: Path) -> tuple[int, str]:
    """Returns how many pairs stand out, and what to tell the instructor."""
    solution = public_solution(exercise.name)
    pairs = _pairs(exercise, authors, [*filter(None, [solution]), package_source(), *earlier])
    standing_out = sum(pair.stands_out for pair in pairs)
    page = render(
        "similarity.html",
        exercise=exercise,
        pairs=pairs[: min(MAX_SHOWN, standing_out + FEWEST_SHOWN)],
        standing_out=standing_out,
        flagged=[(author.text.label, words) for author in authors for words in author.public],
        has_solution=bool(solution),
        earlier=len(earlier),
    )
    write(out / "similarity.html", page)
    count = {0: "no pair stands", 1: "1 pair stands"}.get(standing_out, f"{standing_out} pairs stand")
    names = "; ".join(f"{pair.first.label} and {pair.second.label}" for pair in pairs[: min(standing_out, 3)])
    return standing_out, f"In similarity.html, {count} out" + (f". The most alike: {names}." if names else ".")
