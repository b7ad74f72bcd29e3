"""A page for each written question, on which an assistant marks everybody's answer. It needs no server."""

import re
from pathlib import Path

from nbformat import NotebookNode

from ..files import render, write
from ..publishing.exercises import Exercise
from ..publishing.labels import grade_id, has_tag, is_written, last_heading
from .rows import Row

MARKER = re.compile(r"\W*(BEGIN|END) (SOLUTION|MARK SCHEME)\W*")


def _rubric(source: NotebookNode, name: str) -> tuple[str, str]:
    """The question from its heading on; and its model answer, with any notes for markers under that."""
    cells = source.cells
    place = next(index for index, cell in enumerate(cells) if grade_id(cell) == name)
    start = next((index for index in reversed(range(place + 1)) if last_heading(cells[index])), place)
    end = next((i for i in range(place + 1, len(cells)) if last_heading(cells[i]) or grade_id(cells[i])), len(cells))
    asked = [cell for cell in cells[start:place] if cell.cell_type == "markdown" and not has_tag(cell, "hints")]
    model = [cells[place], *(cell for cell in cells[place + 1 : end] if has_tag(cell, "solution-only"))]

    def text_of(chosen: list[NotebookNode]) -> str:
        texts = [cell.source if cell.cell_type == "markdown" else f"```\n{cell.source}\n```" for cell in chosen]
        lines = "\n\n".join(texts).split("\n")
        return "\n".join(line for line in lines if not MARKER.fullmatch(line))

    return text_of(asked), text_of(model)


def write_marking_pages(exercise: Exercise, rows: list[Row], out: Path) -> None:
    for name in (grade_id(cell) for cell in exercise.template.cells if is_written(cell)):
        path = out / "marking" / f"{name}.html"
        if name not in exercise.points:  # it has been dropped
            path.unlink(missing_ok=True)
            continue
        asked, model = _rubric(exercise.source, name)
        # A blank answer has its 0 already.
        answered = [row for row in rows if row.marks and (row.marks[name].score is None or row.marks[name].by_hand)]
        write(path, render("marking.html", exercise=exercise, name=name, asked=asked, model=model, rows=answered))
        (out / "marks").mkdir(exist_ok=True)
