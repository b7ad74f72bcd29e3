"""What an instructor types while trying things out, in their own words, is refused. Ordinary teaching is not."""

import ast
import re
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, writes

from simgames.exercise.notebook import read_notebook
from simgames.exercise.sources import STOCK
from simgames.files import COURSE, zipped
from simgames.publish.contents import Course
from simgames.publish.gate.checking import Gate
from simgames.publish.needs import paths_named
from tests.support.samples import save, simgames
from tests.support.teaching import add_poker, edit

DEALS = """def split(cards):
    piles = [], []
    for place, card in enumerate(cards):
        piles[place % 2].append(card)
    return piles"""


def notebook(*cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return writes(new_notebook(cells=cells)).encode()


def commented(text, sign="# "):
    return "\n".join(sign + line for line in text.split("\n"))


def printing(code, text, *tags):
    return new_code_cell(code, outputs=[new_output("stream", text=text)], metadata={"tags": list(tags)})


@pytest.fixture
def gate(teaching):
    return Gate(Course(teaching / "instructor/source"))


ANSWERS = {
    "a.ipynb": notebook(DEALS),
    "in_two_cells.ipynb": notebook(
        "STEP = 2", "def f(x): return every(x, 0), every(x, 1)", "def every(x, n): return x[n::STEP]"
    ),
    "lambda.ipynb": notebook("f = lambda x: (x[:][::2], x[1::2])"),
    "replaced.ipynb": notebook(DEALS, "def split(cards):\n    return cards"),
    "commented.ipynb": notebook(f"# My first try:\n{commented(DEALS)}\n# It works."),
    "two_signs.ipynb": notebook(commented(DEALS, "##")),
    "its_body.ipynb": notebook(
        "def deal_out(deck):\n    ...\n    # Take turns.\n    # return deck[::2], deck[1:][::2]"
    ),
    "in_a_string.ipynb": notebook(f'"""\n{DEALS}\n"""\n1 +'),
    "amid_prose.txt": f"In the lab, I will show this.\n{DEALS}\nThat takes five minutes.".encode(),
    "tools.zip": zipped({"tools.py": f"import math\n{DEALS}".encode()}),
}


def test_a_function_that_passes_a_check_is_an_answer_under_any_name(gate):
    said = {name: gate.objection(name, content) for name, content in ANSWERS.items()}
    assert [name for name in said if "passes the check of deal_out in war" not in said[name]] == []
    assert not gate.objection("a.ipynb", notebook(DEALS.replace("place % 2", "place % 3 > 0")))
    assert not gate.objection("a.ipynb", notebook(new_code_cell(DEALS, metadata={"tags": ["for-students"]})))


@pytest.mark.parametrize("exercise, asked", [("pig", "pig_win_rate"), ("testing", "test_cut")])
def test_a_simulation_and_a_test_are_known_by_what_they_do(exercise, asked):
    """Each solution gets another name, and a line more for each one, so that its text and its shape are gone."""
    cells = read_notebook(STOCK / exercise / f"{exercise}.ipynb").cells
    code = next(cell.source for cell in cells if cell.cell_type == "code" and f"def {asked}(" in cell.source)
    padded = re.sub(r"(?m)^( +)(?=assert |return |for )", r"\1id(0)\n\1", ast.unparse(ast.parse(code)))
    said = Gate(Course(STOCK)).objection("a.ipynb", notebook("import numpy as np", padded.replace(asked, "mine")))
    assert f"passes the check of {asked}" in said


def test_no_function_of_a_lesson_is_taken_for_an_answer_once_its_cell_has_been_edited():
    cells = [
        cell
        for path in sorted(COURSE.glob("**/*.ipynb"))
        if "instructor" not in path.parts and "exercises" not in path.parts
        for cell in read_notebook(path).cells
    ]
    edited = [f"{cell.source}\n# Ours." for cell in cells if cell.source.startswith("def ")]
    assert Gate(Course(STOCK)).objection("mine.py", "\n".join(edited).encode()) == ""


def test_an_answer_to_an_instructors_own_question_with_data_and_bare_hidden_cases(teaching):
    add_poker(teaching)
    gate = Gate(Course(teaching / "instructor/source"))
    right = "def top(name):\n    return sorted(map(int, open(name).read().split()))[-1]"
    assert "passes the check of best in poker" in gate.objection("a.ipynb", notebook(right))
    assert not gate.objection("a.ipynb", notebook("def top(name):\n    return 9"))


def test_a_function_that_is_tried_can_change_nothing_and_cannot_hang(gate, tmp_path):
    kept = save(tmp_path / "kept.txt", "kept")
    code = [
        f"import os, shutil\ndef overwrite(x):\n    open({str(kept)!r}, 'w')",
        f"def remove(x):\n    os.remove({str(kept)!r})",
        f"def run(x):\n    os.system('echo > {kept}')",
        "def forever(first, second, third):\n    while True:\n        pass",
    ]
    assert "passes the check" in gate.objection("a.ipynb", notebook(*code, DEALS))
    assert not gate.objection("a.ipynb", notebook(*code))
    assert kept.read_text("utf-8") == "kept"


def test_a_your_turn_that_is_answered_at_the_foot_of_its_lesson(teaching, capsys):
    lesson = read_notebook(teaching / "01_war.ipynb")
    mine = "def mine(x):\n    return next((n for n in range(1, len(x)) if x[n] - x[n - 1] == 0), None)"
    lesson.cells.append(new_code_cell(mine))
    save(teaching / "01_war.ipynb", lesson)
    assert simgames("copy", "../handout") == 1 and not Path("../handout").exists()
    assert "passes the check of first_tie" in capsys.readouterr().err


def test_a_lessons_own_version_of_a_task_may_be_edited(gate):
    lesson = read_notebook(Path("01_war.ipynb"))
    for cell in lesson.cells:
        if cell.source.startswith("def ") and "your-turn" not in cell.metadata.get("tags", []):
            cell.source += "\n# Take this slowly."
    assert gate.objection("01_war.ipynb", writes(lesson).encode()) == ""


TASK = new_markdown_cell("## Your turn\n\nAdd them up.")


@pytest.mark.parametrize(
    "starter, is_answered",
    [
        ("total = ...\n# total = sum(rolls)", True),
        ("def total(rolls):\n    ...\n    #return sum(rolls)", True),
        ("# total = sum(rolls)", True),
        ("total = ...  # answer: 17", True),
        ("total = ...\n# print(total)", False),
        ("total = ...  # Hint: sum(rolls[:2]) adds two of them.", False),
        ("def total(rolls):\n    # return the total of the rolls\n    ...", False),
        ("# Answer: ...\ntotal = ...", False),
    ],
)
def test_a_comment_in_a_your_turn(gate, starter, is_answered):
    assert ("a comment in cell 2" in gate.objection("a.ipynb", notebook(TASK, starter))) == is_answered


def test_an_output_that_is_left_from_an_answer(gate):
    starter = "def total(rolls):\n    ..."
    assert "output of cell 3" in gate.objection("a.ipynb", notebook(TASK, starter, printing("total([1, 2])", "3")))
    assert "output of cell 4" in gate.objection("a.ipynb", notebook(TASK, starter, "x = total([])", printing("x", "0")))
    assert "cell 1, whose code has been taken out" in gate.objection(
        "a.ipynb", notebook(printing("# Try it here.", "3"))
    )
    for later in [printing("print(total([1]))", "None")], ["total = sum", printing("total([1, 2])", "3")]:
        assert not gate.objection("a.ipynb", notebook(TASK, starter, *later))


QUESTIONS = "# Lab 3\n\n1. How many cards are there?\n2. How many are red?\n\n"


@pytest.mark.parametrize(
    "added, is_private",
    [
        ("## Answers\n\n1. 52\n2. 26", True),
        ("**Key:** 1) 52, 2) 26", True),
        ("Solutions (for me)\nQ1: 52", True),
        ("Answer: 52\n\nAnswer: 26", True),
        ("Solution: 52/2 = 26", True),
        ("TAs only: go slowly here.", True),
        ("Remove before posting: it is 52.", True),
        ("## Answers\n\n1. ______\n2. ______", False),
        ("Answer: ______\n\nAnswer:\n", False),
        ("## Solutions\n\nThey are posted on Fridays. The instructor only reads email by day.", False),
    ],
)
def test_answers_that_are_written_into_a_worksheet(gate, added, is_private):
    assert ("says `" in gate.objection("lab3.md", (QUESTIONS + added).encode())) == is_private


def test_answers_that_students_are_meant_to_have(gate):
    key = "## Answers\n\n1. 52\n2. 26"
    assert not gate.objection("lab3_answers.md", key.encode())
    assert not gate.objection("a.ipynb", notebook(new_markdown_cell(f"<details>\n\n{key}\n\n</details>")))
    assert not gate.objection("a.ipynb", notebook(new_markdown_cell(key, metadata={"tags": ["for-students"]})))
    assert "in cell 1" in gate.objection("a.ipynb", notebook(new_markdown_cell(key)))


ROSTER = "Name,Email\nTobiah Quennell,tq@example.org\nBo Vancourt,bv@example.org\n"


def test_one_students_name_goes_out_only_in_the_file_for_which_it_was_allowed(teaching, capsys):
    save(Path("roster.csv"), ROSTER)
    groups = save(Path("groups.md"), "Group 1: Quennell, Tobiah\n")
    assert simgames("add", groups) == 1 and "simgames add --as-it-is groups.md" in capsys.readouterr().err
    assert simgames("add", "--as-it-is", groups) == simgames("copy", "../handout", "--through", "00") == 0
    assert Path("../handout/groups.md").exists()
    assert simgames("add", "--as-it-is", "roster.csv") == 1
    save(groups, "Group 1: Quennell, Tobiah\nBo Vancourt is failing.\n")
    assert simgames("copy", "../handout", "--through", "00") == 1 and "names Bo Vancourt" in capsys.readouterr().err


def test_a_later_remark_on_an_allowed_name_but_not_a_name_that_is_shared_by_chance(teaching):
    save(Path("roster.csv"), ROSTER)
    assert simgames("add", "--as-it-is", save(Path("groups.md"), "Table 1: Bo Vancourt\n")) == 0
    gate = Gate(Course(Path("instructor/source")))
    assert "has complained" in gate.objection("groups.md", b"Table 1: Bo Vancourt\nBo Vancourt has complained.")
    assert not gate.objection("a.md", b"Tobiah Smith and Ann Vancourt won the World Series of Poker.")


def test_a_document_about_an_exam_or_a_student_is_never_added_along_with_others(teaching, capsys):
    save(Path("roster.csv"), ROSTER)
    texts = {"a.md": "Roll two dice.", "b.md": "Pop quiz on Thursday.", "c.txt": "Tobiah needs longer."}
    for name, text in texts.items():
        save(Path("talks", name), text)
    assert simgames("copy", "../handout", "--through", "00") == 0
    assert "  simgames add talks/a.md\n" in capsys.readouterr().out
    assert simgames("add", "talks") == 0 and Course(Path("instructor/source")).listing.added == {"talks/a.md"}


def test_a_lesson_that_opens_a_graded_folder(teaching, capsys):
    save(Path("graded/war/grading.json"), "{}")
    save(Path("graded/war/changes.csv"), "a,b\n")
    assert simgames("add", save(Path("00b_own.ipynb"), notebook("open('graded/war/changes.csv')"))) == 0
    assert simgames("copy", "../handout", "--through", "00b") == 1
    assert "uses graded/war/changes.csv, which students will not have" in capsys.readouterr().err


def test_a_todo_outside_code_and_several_faults_in_one_message(gate):
    assert "note to yourself" in gate.objection("a.txt", b"Week 1. TODO before posting: use this again.")
    for harmless in "TODO: write your plan here.", "```python\n# TODO: finish\n```":
        assert not gate.objection("a.md", harmless.encode())
    said = gate.objection("a.ipynb", notebook(new_markdown_cell("FIXME"), TASK, "total = 3"))
    assert "note to yourself in cell 1" in said and "It also has a Your turn" in said


def test_ordinary_words_and_numbers_are_not_taken_for_a_student(teaching):
    save(Path("roster.csv"), "Name,Email,ID\nDi Ealer,dealer@example.org,1234561\nBo Vancourt,bv@example.org,6543216\n")
    gate = Gate(Course(Path("instructor/source")))
    assert not gate.objection("a.md", b"The dealer rolled 1, 2, 3, 4, 5, 61, and then 6, 5, 4, 3, 2, 16.")
    assert "names Di Ealer, from roster.csv" in gate.objection("a.md", b"1234561 has 7, and 6543216 has 9.")


def test_a_doubt_that_was_allowed_covers_only_what_was_quoted(teaching, capsys):
    faq = save(Path("faq.md"), "When is the lab?\n\nAnswer: Thursday.\n")
    assert simgames("add", faq) == 1 and "says `Answer: Thursday.`" in capsys.readouterr().err
    assert simgames("add", "--as-it-is", faq) == simgames("copy", "../handout", "--through", "00") == 0
    save(faq, "When is the lab?\n\nAnswer: Thursday.\n\nAnswer: 1/221\n")
    assert simgames("copy", "../handout", "--through", "00") == 1
    said = capsys.readouterr().err
    assert "1/221" in said and "Thursday" not in said


def test_a_worksheet_can_go_out_while_its_key_is_held(teaching):
    questions = "How many cards are there in two decks?\nHow many of those cards are red?\n"
    assert simgames("add", save(Path("lab.md"), questions)) == simgames("hold", save(Path("key.md"), questions)) == 0
    assert simgames("add", "--as-it-is", "lab.md") == simgames("copy", "../handout", "--through", "00") == 0


def test_an_output_that_is_left_from_a_file_which_stays_back(teaching):
    save(Path("diary.txt"), "Monday\nThe dean wants to close this course.\n")
    gate = Gate(Course(Path("instructor/source")))
    stale = printing("!cat ranks.md", "Monday\nThe dean wants to close this course.\n")
    assert "saved output from diary.txt" in gate.objection("a.ipynb", notebook(stale))
    assert not gate.objection("a.ipynb", notebook(printing("print(day)", "Monday\n")))


def test_a_make_up_exam_in_other_words(teaching):
    source = add_poker(teaching)
    assert simgames("hold", "poker") == 0
    save(Path("instructor/source/second/second.ipynb"), source.read_text("utf-8").replace("helpers.war", "helpers"))
    edit(source, lambda cells: cells.append(new_markdown_cell("This exam has a long and very different last page.")))
    course = Course(Path("instructor/source"))
    assert "asks for best, as poker does" in Gate(course).objection("exercises/second.ipynb", course.notebook("second"))
    assert simgames("add", "--as-it-is", "second") == 0
    assert not Gate(Course(course.source)).objection("exercises/second.ipynb", course.notebook("second"))


def test_a_wildcard_adds_no_more_than_its_folder_would(teaching):
    files = [save(Path("talks/a.md"), "Roll two dice."), save(Path("talks/b.md"), "Pop quiz on Thursday.")]
    assert simgames("add", *files) == 0 and Course(Path("instructor/source")).listing.added == {"talks/a.md"}


@pytest.mark.parametrize("command", ["!cat ../marks.txt", "%run ../marks.txt"])
def test_a_path_in_a_shell_command_or_a_magic_needs_no_quotes(command):
    assert "../marks.txt" in paths_named("a.ipynb", notebook(command))
