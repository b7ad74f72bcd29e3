"""An instructor's own course: an exercise is validated before students get it."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from simgames.exercise.notebook import find_exercise
from tests.support.samples import read_csv, save, simgames
from tests.support.teaching import add_poker, edit, poker_answers, written_exercise


def test_an_upgrade_keeps_the_instructors_edits_and_deletions(teaching, monkeypatch):
    source = teaching / "instructor/source/war/war.ipynb"
    edit(source, lambda cells: cells.append(new_markdown_cell("Mine.")))
    (teaching / "02_endless_war.ipynb").unlink()
    assert simgames("copy", "../handout") == simgames("copy", ".", "--solutions") == 0
    monkeypatch.chdir(teaching.parent)
    assert simgames("copy", teaching, "--solutions") == 0
    assert "Mine." in source.read_text("utf-8") and not (teaching / "02_endless_war.ipynb").exists()
    assert (teaching / "08_qwixx.ipynb").exists()
    assert simgames("copy", "handout") == 1  # from here, that would be the stock course
    assert "Mine." in (teaching.parent / "handout/exercises/war.ipynb").read_text("utf-8")


def test_a_new_exercise_with_data_is_released_handed_out_and_graded(teaching, tmp_path):
    source = add_poker(teaching)
    assert simgames("new", "poker") == simgames("new", "../x") == simgames("new", "war") == 1
    assert simgames("release") == simgames("copy", "../handout", "--through", "poker") == 0
    text = (tmp_path / "handout/exercises/poker.ipynb").read_text("utf-8")
    assert "Two questions, 6.5 points" in text and "## 2. The best (2.5 points)" in text
    assert "q.hidden" not in text and "For the author" not in text and "answer_key" not in text
    assert (tmp_path / "handout/exercises/scores.csv").read_text() == "3\n9\n"
    assert not (tmp_path / "handout/exercises/more").exists()  # only a hidden case uses that

    save(tmp_path / "in/right.ipynb", poker_answers(teaching))
    save(tmp_path / "in/constant.ipynb", poker_answers(teaching, best="return 9"))
    assert simgames("grade", "poker", tmp_path / "in", "--out", "graded") == 0
    rows = read_csv(teaching / "graded/grades.csv")
    assert {name: (row["high_cards"], row["best"], row["status"]) for name, row in rows.items()} == {
        "right": ("4", "2.5", "ok"),
        "constant": ("4", "0", "ok"),
    }

    save(source.with_name("scores.csv"), "9\n")  # an instructor's new data replace their old
    assert simgames("release") == 0
    save(teaching / "exercises/scores.csv", "somebody's work")
    assert simgames("release") == 1


def test_a_pasted_question_and_a_written_one_get_their_own_ids(teaching):
    def add(cells):
        pasted = [nbformat.from_dict({**cell, "id": f"copy-{cell.id}"}) for cell in cells[3:6]]
        for cell in pasted:
            cell.source = cell.source.replace("deal_out", "share")
        answer = "BEGIN SOLUTION\nSince it is fair.\nEND SOLUTION"
        cells[3:3] = [*pasted, new_markdown_cell("## 2. Why déal? (3 points)"), new_markdown_cell(answer)]

    edit(teaching / "instructor/source/war/war.ipynb", add)
    assert simgames("release") == 0
    exercise = find_exercise("war", teaching / "instructor/source")
    assert list(exercise.points.items())[:3] == [("share", 4), ("why_deal", 3), ("deal_out", 4)]
    text = (teaching / "exercises/war.ipynb").read_text("utf-8")
    assert "Nine questions, 47 points" in text and "it is fair" not in text


FAULTS = {
    "a wrong hidden case": (5, "([8], []))", "([], [8]))", "cell 6, the check of deal_out: your solution earns 2.67"),
    "a bare case that raises": (5, '([8])", ([8], []))', '(8)")', "Got       TypeError"),
    "a slip in the check": (5, "q.also(", "q.alos(", "has no attribute 'alos'"),
    "a bare case in view": (5, "    ### BEGIN", "    q.hidden('deal_out([])')\n    ### BEGIN", "cell 6: put each"),
    "a blank that earns": (4, "(deck):", "(deck):\n    return deck[::2], deck[1::2]", "a blank notebook earns 4"),
    "a region left open": (4, "### END SOLUTION", "", "cell 5, cannot be released"),
    "other points in the check": (5, "points=4", "points=6", "cell 6: the check of deal_out says 6 points"),
    "other points in the heading": (3, "4 points", "6 points", "cell 4: the heading says 6 points"),
    "a missing file": (2, "from helpers.war", "open('x.csv'); from helpers.wa", "cell 3: This cell had a line"),
}


@pytest.mark.parametrize("index, old, new, said", FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named_and_nothing_is_released(teaching, capsys, index, old, new, said):
    def spoil(cells):
        cells[index].source = cells[index].source.replace(old, new)

    edit(teaching / "instructor/source/war/war.ipynb", spoil)
    before = (teaching / "exercises/war.ipynb").read_bytes()
    assert simgames("release") == 1
    assert said in capsys.readouterr().err and (teaching / "exercises/war.ipynb").read_bytes() == before


def test_a_repeated_id_is_not_handed_out(teaching, capsys):
    edit(teaching / "instructor/source/war/war.ipynb", lambda cells: cells.insert(6, new_code_cell(cells[5].source)))
    assert simgames("copy", "../handout") == 1
    assert "cells 6 and 7, both have the id deal_out" in capsys.readouterr().err
    assert not (teaching.parent / "handout").exists()


def test_two_exercises_data_files_may_not_clash(teaching, capsys):
    files = (
        save(teaching / "instructor/source/war/war.py", "a = 1"),
        save(written_exercise(teaching, "essay").with_name("WAR.py"), "a = 2"),
    )
    assert simgames("add", *files) == 0
    assert simgames("release") == 1 and "have different data files" in capsys.readouterr().err


def test_a_teaching_folder_with_no_exercise_yet_is_one_all_the_same(tmp_path, monkeypatch):
    assert simgames("copy", tmp_path, "--solutions", "--through", "00") == 0
    monkeypatch.chdir(tmp_path)
    assert simgames("new", "poker") == 0 and (tmp_path / "instructor/source/poker/poker.ipynb").exists()
