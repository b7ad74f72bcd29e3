"""A teaching folder with two quick exercises, for the tests of a term's work."""

import copy
import csv
import html
import io
import json
import zipfile
from functools import cache

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from simgames.exercise.notebook import find_exercise
from tests.support.samples import place, read_csv, save, simgames

CANVAS = """Student,ID,SIS Login ID,Section,Quiz (71),Test (72)
    Points Possible,,,,10,20
"Quill, Ana",501,aquill,A,,
"Vance, Bo",502,bvance,A,,
"Ng, Cy",503,cng,B,,
"""
MOODLE = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade)"
)
ANA, BO = "quillana_501_9001_quiz.ipynb", "vancebo_LATE_502_9002_quiz.ipynb"


def worksheet(*rows):
    """Each row is a participant's number, name and time, and perhaps their status and their grade."""

    def line(number, name, time, status="Submitted for grading", grade=""):
        return (
            f'Participant {number},{name},{name.split()[0].lower()}@example.org,"{status}",{grade},10.00,Yes,"{time}",-'
        )

    return "\n".join([MOODLE, *(line(*row) for row in rows)])


def question_cells(name, points, factor):
    solution = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return {factor} * x\n    ### END SOLUTION"
    check = f"""@checks.question("{name}", points={points})
def _check(q):
    q.expect("{name}(1)", {factor})
    ### BEGIN HIDDEN TESTS
    q.hidden("{name}(2)", {2 * factor})
    q.hidden("{name}(3)", {3 * factor})
    ### END HIDDEN TESTS"""
    return [new_markdown_cell(f"## {name}"), new_code_cell(solution), new_code_cell(check)]


class SmallCourse:
    """`quiz` has double (6 points) and triple (4). `test` has those too, and a written answer, why (10)."""

    def __init__(self, root):
        self.root = root
        self.source = root / "instructor/source"
        self.roster = save(root / "roster.csv", CANVAS)
        written = [
            new_markdown_cell("## Why (10 points)\n\nSay why. Full marks need *two* reasons."),
            new_markdown_cell("BEGIN SOLUTION\nThe model answer.\nEND SOLUTION"),
        ]
        for name, last in ("quiz", []), ("test", written):
            cells = [new_code_cell("from helpers import checks"), *question_cells("double", 6, 2)]
            save(
                self.source / name / f"{name}.ipynb", new_notebook(cells=cells + question_cells("triple", 4, 3) + last)
            )
        self.released = cache(lambda name: find_exercise(name, self.source).released)

    def notebook(self, exercise="quiz", double="2 * x", triple="3 * x", why="Because."):
        notebook = copy.deepcopy(self.released(exercise))
        notebook.cells[place(notebook, "double_answer")].source = f"def double(x): return {double}\nprint(double(21))"
        notebook.cells[place(notebook, "triple_answer")].source = f"def triple(x): return {triple}"
        if exercise == "test":
            notebook.cells[place(notebook, "why")].source = why
        return notebook

    def hand_in(self, file, exercise="quiz", batch=None, **answers):
        return save(self.root / "in" / (batch or exercise) / file, self.notebook(exercise, **answers))

    def download(self, files, minute=0, name="submissions.zip"):
        """A zip that was made so many minutes into a day."""
        with zipfile.ZipFile(self.root / name, "w") as archive:
            for path, notebook in files.items():
                archive.writestr(zipfile.ZipInfo(path, (2026, 10, 5, *divmod(minute, 60), 0)), json.dumps(notebook))
        return self.root / name

    def edit_source(self, old, new, exercise="quiz"):
        path = self.source / exercise / f"{exercise}.ipynb"
        notebook = nbformat.read(path, 4)
        assert any(old in cell.source for cell in notebook.cells)
        for cell in notebook.cells:
            cell.source = cell.source.replace(old, new)
        save(path, notebook)

    def decide(self, *rows):
        text = "\n".join(["exercise,decision,student,question,value,reason", *rows])
        return save(self.root / "instructor/decisions.csv", text)

    def out(self, exercise="quiz"):
        return self.root / "graded" / exercise

    def grade(self, exercise="quiz", *options, roster=True, path=None):
        """Each row's score and status."""
        options = [*options, "--source", self.source, "--out", self.out(exercise)]
        options += ["--roster", self.roster] if roster else []
        assert simgames("grade", exercise, path or self.root / "in" / exercise, *options) == 0
        rows = read_csv(self.out(exercise) / "grades.csv")
        return {name: (row["score"], row["status"]) for name, row in rows.items()}

    def totals(self, *options, exercises=("quiz", "test")):
        folders = [self.out(name) for name in exercises if self.out(name).exists()]
        assert simgames("gradebook", *folders, "--out", self.root / "t.csv", *options) == 0
        return {name: row["total"] for name, row in read_csv(self.root / "t.csv").items()}

    def summary(self, exercise="quiz"):
        return html.unescape((self.out(exercise) / "summary.html").read_text("utf-8"))

    def returned(self, name="feedback.zip", exercise="quiz"):
        with zipfile.ZipFile(self.out(exercise) / name) as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}

    def imported(self, exercise="quiz"):
        """The marks for Canvas, by the student's number."""
        rows = csv.reader(io.StringIO((self.out(exercise) / "import.csv").read_text("utf-8-sig")))
        return {row[1]: row[-1] for row in rows if row[1].isdecimal()}

    def feedback(self, student, exercise="quiz"):
        return next(self.out(exercise).glob(f"feedback/{student}*.html")).read_text("utf-8")
