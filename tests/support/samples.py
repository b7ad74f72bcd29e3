"""Submissions for the tests and benchmarks, made from the exercises themselves."""

import copy
import csv
from functools import cache
from pathlib import Path

import nbformat

from simgames.cli import main
from simgames.exercise.labels import grade_id
from simgames.exercise.notebook import find_exercise
from simgames.exercise.sources import STOCK
from tests.support.written_class import independent

ROOT = Path(__file__).parents[2]
COURSE = ROOT / "course"
EXERCISES = sorted(path.stem for path in COURSE.glob("exercises/*.ipynb"))


@cache
def exercise(name):
    return find_exercise(name, STOCK)


def untouched(name):
    return copy.deepcopy(exercise(name).released)


def notebook_of(exercise, answers):
    notebook = untouched(exercise)
    unused = set(answers) - {"copied_from"}
    for cell in notebook.cells:
        name = grade_id(cell).removesuffix("_answer")
        if cell.metadata.get("nbgrader", {}).get("solution") and name in answers:
            cell.source = answers[name].strip("\n")
            unused.remove(name)
    assert not unused
    return notebook


def solved(name, **answers):
    """A student's own right answers, except where `answers` gives another."""
    return notebook_of(name, independent(name)["1a"] | answers)


def worked(name, **answers):
    """The released notebook with the public solution typed in, except where `answers` gives another."""
    notebook, solutions = untouched(name), {grade_id(cell): cell.source for cell in exercise(name).source.cells}
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            source = answers.pop(grade_id(cell).removesuffix("_answer"), solutions[grade_id(cell)])
            cell.source = "\n".join(line for line in source.split("\n") if "### " not in line)
    assert not answers
    return notebook


def short_stage_3(folder, games=200):
    """A source folder whose stage 3 plays few games. The solution's own notebook plays them all, under nbval."""
    source = copy.deepcopy(exercise("qwixx_3_strategy").source)
    for cell in source.cells:
        cell.source = cell.source.replace("checks.strategy.GRADING_GAMES", str(games))
    return save(folder / "source/qwixx_3_strategy/qwixx_3_strategy.ipynb", source).parents[1]


def place(notebook, label):
    return next(index for index, cell in enumerate(notebook.cells) if grade_id(cell) == label)


def add(notebook, label, source, offset=1):
    notebook.cells.insert(place(notebook, label) + offset, nbformat.v4.new_code_cell(source))
    return notebook


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        content = nbformat.v4.writes(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def simgames(*arguments):
    return main([str(argument) for argument in arguments])


def read_csv(path):
    """The rows, by their first column."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}
