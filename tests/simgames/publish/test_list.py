"""Only what is on the list goes out, and no notebook goes out without a file that it needs."""

import shlex
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, writes

from simgames.publish.gate.answers import for_markers_only
from simgames.publish.lending import LEFT_OUT
from simgames.publish.needs import needs_of
from tests.support.samples import save, simgames
from tests.support.teaching import add_poker, dead_links, edit, lesson, unzipped, written_exercise

STEMS = """q.expect("best('monday')", 1)\n### BEGIN HIDDEN TESTS\nq.hidden("best('tuesday')")\n### END HIDDEN TESTS"""
HANDOUT = Path("../handout")


def handed_out(*options):
    assert simgames("copy", HANDOUT, *options) == 0
    paths = {path.relative_to(HANDOUT).as_posix() for path in HANDOUT.rglob("*") if path.is_file()}
    return {path for path in paths if not path.startswith("src/")}


def suggested(said):
    return shlex.split(said[said.index("simgames add") :].split("\n")[0])[1:]


def test_nothing_goes_out_for_its_name_or_its_folder_and_one_command_sends_it(teaching, capsys):
    stock = handed_out()
    own = {"01b my poker.ipynb", "toolbox/Untitled.ipynb", "data/deck.csv", "syllabus.md"}
    for name in own:
        lesson(teaching / name, "# Poker") if name.endswith("ipynb") else save(teaching / name, "text")
    save(teaching / "instructor/source/war/deals.txt", "text")
    save(teaching / "quiz1.md", "text")
    save(teaching / "gradebook.csv", "Student,ID\nAna Quill,5\n")
    edit(teaching / "01_war.ipynb", lambda cells: cells.append(new_code_cell('# open("gradebook.csv")')))
    capsys.readouterr()
    assert handed_out() == stock
    said = capsys.readouterr().out
    assert "Held back as private: gradebook.csv is a table of students, going by `Student`.\n" in said

    assert simgames(*suggested(said)) == 0
    assert handed_out() == stock | own | {"exercises/deals.txt"}
    assert "Next: [Poker](01b%20my%20poker.ipynb)." in (HANDOUT / "01_war.ipynb").read_text("utf-8")
    assert list(dead_links(HANDOUT)) == []
    assert simgames("add", "gradebook.csv") == simgames("add", "instructor/decisions.csv") == 1
    assert simgames("hold", "data", "01b my poker", "toolbox/Untitled.ipynb", "syllabus.md") == 0
    assert handed_out() == stock | {"exercises/deals.txt"}


FILES = ["img/a b.png", "tools.py", "games/pig.py", "data/rain.csv"]


@pytest.mark.parametrize(
    "cell, needed",
    [
        ('![Board](img/a%20b.png "Title")', "img/a b.png"),
        ("![Board][board]\n\n[board]: <img/a b.png>", "img/a b.png"),
        ('<p><img width=5 src="./img/a b.png"></p>', "img/a b.png"),
        ('I keep it in "tools.py", and `[x](tools.py)` is code, as is $[x](tools.py)$.', None),
        (new_code_cell("from tools import SIDES"), "tools.py"),
        (new_code_cell("%time 1\nfrom games import pig"), "games/pig.py"),
        (new_code_cell("%run tools.py"), "tools.py"),
        (new_code_cell('open(f"data/{name}.csv")'), "data/rain.csv"),
        (new_code_cell('Path("data") / "rain.csv"'), "data/rain.csv"),
        (new_code_cell('os.listdir("data")'), "data/rain.csv"),
        (new_code_cell('glob("data/*.csv")'), "data/rain.csv"),
        (new_code_cell("""q.expect("best('data/rain.csv')", 1)"""), "data/rain.csv"),
        (new_code_cell('plt.savefig("img/a b.png"); open("data/rain.csv", "w"); open("data/rain.csv")'), None),
        (new_code_cell("%%writefile tools.py\nSIDES = 6"), None),
        (new_code_cell('print("*", f"{x}", "data")  # open("tools.py")'), None),
    ],
)
def test_what_a_notebook_needs(tmp_path, cell, needed):
    content = lesson(tmp_path / "a.ipynb", cell).read_bytes()
    assert {need.path for need in needs_of("a.ipynb", content, FILES)} == {needed} - {None}


def test_a_lesson_never_goes_out_broken_and_its_files_wait_for_it(teaching, capsys):
    lesson(teaching / "01b_dice.ipynb", "# Dice", new_code_cell("import tools"))
    save(teaching / "tools.py", "SIDES = open('sides.txt').read()")
    save(teaching / "sides.txt", "6")
    assert simgames("add", "01b_dice.ipynb") == 0
    for missing in "tools.py", "sides.txt":
        assert simgames("copy", HANDOUT) == 1 and not HANDOUT.exists()
        said = capsys.readouterr().err
        assert f"01b_dice.ipynb needs {missing}" in said and simgames(*suggested(said)) == 0
    assert handed_out("--through", "01").isdisjoint(["tools.py", "sides.txt"])
    assert handed_out() >= {"tools.py", "sides.txt"}

    shutil.copy("instructor/sample_class/roster.csv", "rehearsal.csv")
    assert simgames("copy", "../colleague", "--solutions") == 0  # which is a teaching folder with the same list
    assert simgames("copy", "../theirs", "--source", "../colleague/instructor/source") == 0
    assert (teaching.parent / "theirs/sides.txt").exists()


def test_an_exam_is_held_wherever_it_stands_and_even_if_it_is_half_written_or_renamed(teaching, capsys):
    assert simgames("new", "midterm", "--after", "01") == simgames("hold", "midterm") == 0
    source = teaching / "instructor/source/midterm/midterm.ipynb"
    edit(source, lambda cells: cells.append(new_code_cell("### BEGIN SOLUTION")))
    edit(teaching / "01_war.ipynb", lambda cells: cells.append(new_markdown_cell("[Exam](exercises/midterm.ipynb)")))
    assert "exercises/midterm.ipynb" not in handed_out()
    assert not any(b"midterm" in path.read_bytes() for path in HANDOUT.rglob("*.ipynb"))

    shutil.rmtree(source.parent)
    written_exercise(teaching, "exam")
    assert simgames("copy", HANDOUT) == 1 and "If you have renamed it" in capsys.readouterr().err
    assert simgames("hold", "01") == 0 and simgames("copy", HANDOUT) == 1  # which says nothing of the exam
    assert simgames("hold", "exam") == simgames("add", "midterm") == 0 and "exercises/exam.ipynb" not in handed_out()
    assert simgames("add", "exam") == 0 and "exercises/exam.ipynb" in handed_out()


def test_gradescope_gets_the_hidden_cases_data_and_no_stray_file(teaching, capsys):
    folder = add_poker(teaching).parent
    save(folder / "draft.txt", "notes")
    assert simgames("gradescope", "poker") == 0
    data = {name for name in unzipped("poker-autograder.zip") if name.startswith("data/")}
    assert data == {"data/scores.csv", "data/more/low.csv"}
    assert simgames("hold", folder / "more/low.csv") == 0
    assert simgames("gradescope", "poker") == 1 and "simgames add instructor" in capsys.readouterr().err


@pytest.mark.parametrize("options", [[], ["--through", "qwixx_3_strategy"], ["--through", "09"], ["--solutions"]])
def test_stage_3_gives_stage_1s_answers_only_when_through_reaches_it(tmp_path, options):
    assert simgames("copy", tmp_path, *options) == 0
    text = (tmp_path / "exercises/qwixx_3_strategy.ipynb").read_text("utf-8")
    assert ("def play_roll" in text, LEFT_OUT in text) == (bool(options), not options)


def test_a_look_ahead_leaves_nothing_behind_and_a_folder_with_solutions_is_no_hand_out(teaching, capsys):
    assert "exercises/war.ipynb" in handed_out()
    assert "exercises/war.ipynb" not in handed_out("--through", "01")
    assert simgames("copy", HANDOUT, "--solutions") == 0
    assert simgames("copy", HANDOUT) == 1 and "holds solutions" in capsys.readouterr().err


def test_a_held_lessons_files_and_copies_stay_with_it(teaching, capsys):
    question = "Work out the chance of three sixes in five rolls."
    exam = lesson(teaching / "01b_exam.ipynb", question, new_code_cell("open('exam.csv')"))
    assert simgames("add", exam, save(teaching / "exam.csv", "6")) == simgames("hold", exam) == 0
    save(teaching / "print/exam.html", f"<p>{question}</p>")
    assert not [path for path in handed_out() if "exam" in path]
    assert "print/exam.html has text from 01b_exam.ipynb" in capsys.readouterr().out

    written_exercise(teaching, "backup", f"## One (3 points)\n{question}", "BEGIN SOLUTION\nSo.\nEND SOLUTION")
    assert simgames("copy", HANDOUT) == 1 and "--as-it-is instructor/source/backup/" in capsys.readouterr().err
    assert simgames("add", "backup") == 0 and "exercises/backup.ipynb" in handed_out()


def test_a_listed_file_that_has_gone_stops_the_lesson_that_needs_it(teaching, capsys):
    own = lesson(teaching / "01b.ipynb", new_code_cell("open('rolls.csv')")), save(teaching / "rolls.csv", "6")
    assert simgames("add", *own) == 0
    own[1].rename("rolls_2026.csv")
    assert simgames("copy", HANDOUT) == 1 and "needs rolls.csv, which is on the list" in capsys.readouterr().err


def test_data_that_a_hidden_case_names_without_its_ending():
    source = writes(new_notebook(cells=[new_code_cell(STEMS)])).encode()
    assert for_markers_only("a", source, ["monday.csv", "tuesday.csv", "best.txt"]) == ["tuesday.csv"]


def test_a_hold_outlasts_adding_its_folder_a_new_name_and_a_lost_list(teaching, capsys):
    exam = lesson(teaching / "more/exam.ipynb", "[Part B](part_b.md)")
    save(teaching / "more/part_b.md", "B"), save(teaching / "more/notes.md", "Notes")
    assert simgames("hold", exam) == simgames("add", "more") == 0
    assert [path for path in handed_out() if path.startswith("more/")] == ["more/notes.md"]
    exam.rename("more/final.ipynb")
    assert simgames("copy", HANDOUT) == 1 and "If you have renamed it" in capsys.readouterr().err
    assert (
        simgames("hold", "more/final.ipynb") == simgames("add", "more/exam.ipynb") == 0
        and "more/part_b.md" not in handed_out()
    )
    (teaching / "instructor/list.json").unlink()
    assert simgames("copy", HANDOUT) == 1 and "cannot tell what is held back" in capsys.readouterr().err


@pytest.mark.parametrize("is_absolute", [True, False])
def test_a_lesson_that_reads_a_file_elsewhere_does_not_go_out(teaching, capsys, is_absolute):
    file = save(teaching.parent / "rolls.csv", "6")
    code = new_code_cell(f"open({str(file) if is_absolute else '../rolls.csv'!r})")
    assert simgames("add", lesson(teaching / "01b.ipynb", code)) == 0
    assert simgames("copy", HANDOUT) == 1 and "which students will not have there" in capsys.readouterr().err


def test_a_listed_file_waits_for_an_unlisted_notebook_that_uses_it(teaching, capsys):
    lesson(teaching / "02c_exam.ipynb", "[The paper](paper.md)")
    assert simgames("add", save(teaching / "paper.md", "Question 1")) == 0 and "paper.md" not in handed_out()
    assert "paper.md is on the list, but it waits for 02c_exam.ipynb" in capsys.readouterr().out
    (teaching / "02c_exam.ipynb").unlink()
    assert "paper.md" not in handed_out()
    assert simgames("add", "paper.md") == 0 and "paper.md" in handed_out()


def test_a_file_that_sounds_private_goes_out_only_when_it_is_added_by_itself(teaching):
    stock = handed_out()
    for name in (
        "data/hands.csv",
        "data/hands.csv.bak",
        "data/hands.csv~",
        "data/quiz1.txt",
        "expected.csv",
        "scores.csv",
    ):
        save(teaching / name, "text")
    assert simgames("add", "data", "expected.csv", "scores.csv") == 0
    assert handed_out() == stock | {"data/hands.csv", "scores.csv"}
    assert simgames("add", "expected.csv") == 0
    assert "expected.csv" in handed_out()


def test_a_new_exam_is_held_from_the_start(teaching):
    assert simgames("new", "final", "--after", "00") == 0
    assert "exercises/final.ipynb" not in handed_out()
