"""Running a command again never undoes anything, and needs none of its options repeated."""

import shutil
import zipfile

import pytest
from nbgrader.api import Gradebook

from simgames.files import only_run_in
from simgames.grading import command
from tests.support.samples import read_csv, save, simgames, solved
from tests.support.small_course import ANA, BO

FULL = solved("war")
LESS = solved("war", deal_out="# not done")  # 36 of 40
LEAST = solved("war", deal_out="# not done", lead_changes="# nor this")  # 30
CANVAS = 'Student,ID,SIS Login ID,Section,War (7)\nPoints Possible,,,,20\n"Evans, Eli",505,ee,A,\n"Ng, Bo",506,bn,A,\n'


@pytest.fixture
def grade(tmp_path):
    def run(path, *options):
        assert simgames("grade", "war", path, "--out", tmp_path / "out", *options) == 0
        return {name: (row["score"], row["status"]) for name, row in read_csv(tmp_path / "out/grades.csv").items()}

    return run


def zip_of(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, notebook in files.items():
            archive.write(save(path.with_name("draft"), notebook), name)
    return path


@pytest.mark.parametrize("first", [LESS, "corrupt"], ids=["worse", "corrupt"])
def test_a_replacement_stands_when_the_class_is_graded_again(tmp_path, grade, first):
    everybody = zip_of(tmp_path / "class.zip", {"evanseli_505_9001_war.ipynb": first})
    grade(everybody, "--roster", save(tmp_path / "roster.csv", CANVAS))
    (tmp_path / "roster.csv").unlink()
    expected = {"Evans, Eli": ("40", "ok"), "Ng, Bo": ("", "no submission")}
    assert grade(save(tmp_path / "Eli Evans.ipynb", FULL)) == expected
    assert grade(everybody) == grade(shutil.copy(everybody, tmp_path / "class (1).zip")) == expected
    assert read_csv(tmp_path / "out/import.csv")["Evans, Eli"]["War (7)"] == "20"
    assert len(list(tmp_path.glob("out/hand_ins/*/*/*"))) == 2
    assert [path.name for path in tmp_path.glob("out/feedback/*")] == ["evanseli-505.html"]


def test_an_older_download_undoes_nothing_but_a_kept_file_can_be_chosen(tmp_path, grade):
    new = zip_of(tmp_path / "new.zip", {"evanseli_505_9002_war.ipynb": FULL})
    old = zip_of(tmp_path / "old.zip", {"evanseli_505_9001_war.ipynb": LESS})
    assert grade(new) == grade(old) == {"evanseli": ("40", "ok")}
    [earlier] = [path for path in tmp_path.glob("out/hand_ins/*/*/*") if b"# not done" in path.read_bytes()]
    assert grade(earlier) == grade(new) == {"evanseli": ("36", "ok")}
    [later] = set(tmp_path.glob("out/hand_ins/*/*/*")) - {earlier}
    assert [grade(path)["evanseli"][0] for path in (later, earlier)] == ["40", "36"]


def test_a_student_may_go_back_to_an_earlier_version(tmp_path, grade):
    """That looks just like an old download that has been unpacked again, so the instructor is asked."""
    scores = [grade(save(tmp_path / "in/ada.ipynb", notebook).parent)["ada"] for notebook in (FULL, LESS, FULL)]
    assert scores[:2] == [("40", "ok"), ("36", "ok")] and "may have gone back to" in scores[2][1]
    [earlier] = [path for path in tmp_path.glob("out/hand_ins/*/*/*") if b"# not done" not in path.read_bytes()]
    assert grade(earlier) == grade(tmp_path / "in") == {"ada": ("40", "ok")}


def test_a_replacement_that_came_before_the_class_is_flagged_until_it_is_chosen(tmp_path, grade):
    emailed = save(tmp_path / "late/ada.ipynb", FULL)
    grade(emailed)
    score, status = grade(save(tmp_path / "in/ada.ipynb", LESS).parent)["ada"]
    assert score == "40" and "cannot tell which is newer" in status
    assert grade(emailed) == grade(tmp_path / "in") == {"ada": ("40", "ok")}


@pytest.mark.parametrize("path", ["late/{}/war.ipynb", "{}/war/war.ipynb", "{}/best try.ipynb", "Downloads/war.ipynb"])
def test_single_files_of_one_name_are_never_merged(tmp_path, grade, path):
    grade(save(tmp_path / path.format("bob"), FULL))
    assert sorted(grade(save(tmp_path / path.format("cy"), LESS)).values()) == [("36", "ok"), ("40", "ok")]


def test_a_removed_file_keeps_its_mark_and_a_renamed_one_leaves_nothing_stale(tmp_path, grade):
    for name, notebook in ("ada", FULL), ("bo", LESS), ("whose", LEAST):
        save(tmp_path / f"in/{name}.ipynb", notebook)
    grade(tmp_path / "in")
    (tmp_path / "in/bo.ipynb").unlink()
    (tmp_path / "in/whose.ipynb").rename(tmp_path / "in/cy.ipynb")
    gone = "check: no longer among the submissions"
    assert grade(tmp_path / "in") == {"ada": ("40", "ok"), "bo": ("36", gone), "cy": ("30", "ok")}
    assert sorted(path.stem for path in tmp_path.glob("out/feedback/*")) == ["ada", "bo", "cy"]


def test_an_unmatched_file_is_settled_by_grading_a_copy_with_a_name(tmp_path, grade):
    everybody = zip_of(tmp_path / "class.zip", {"war.ipynb": FULL, "bn.ipynb": LESS})
    assert "not matched" in grade(everybody, "--roster", save(tmp_path / "roster.csv", CANVAS))["war"][1]
    assert (
        grade(save(tmp_path / "ee.ipynb", FULL))
        == grade(everybody)
        == {"Ng, Bo": ("36", "ok"), "Evans, Eli": ("40", "ok")}
    )


def test_anonymous_marks_carry_over_when_the_names_are_revealed(tmp_path, grade):
    hidden = zip_of(tmp_path / "hidden.zip", {"anon_a7Kq2_9001_war.ipynb": LESS})
    grade(hidden, "--roster", save(tmp_path / "roster.csv", CANVAS))
    with Gradebook(f"sqlite:///{tmp_path / 'out/nbgrader/gradebook.db'}") as book:
        book.find_grade("deal_out", "war", "war", "anon_a7kq2").manual_score = 2
        book.db.commit()
    named = zip_of(tmp_path / "named.zip", {"evanseli_505_9001_war.ipynb": LESS})
    assert grade(named) == grade(hidden) == {"Evans, Eli": ("38", "ok"), "Ng, Bo": ("", "no submission")}


def test_only_what_is_new_or_was_stopped_is_graded_again(tmp_path, grade, monkeypatch, capsys):
    real, runs = command.autograde, []

    def interrupted_once(*arguments):
        runs.append(1)
        if len(runs) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(command, "autograde", interrupted_once)
    save(tmp_path / "in/a.ipynb", FULL)
    busy = tmp_path / "busy"
    slow = f"import os\nwhile os.path.exists({str(busy)!r}): pass\ndef deal_out(d): return d[::2], d[1::2]"
    save(tmp_path / "in/b.ipynb", solved("war", deal_out=slow))
    busy.touch()
    assert simgames("grade", "war", tmp_path / "in", "--out", tmp_path / "out", "--jobs", 1, "--timeout", 4) == 130
    assert grade(tmp_path / "in")["b"] == ("40", "check: ran out of time at deal_out")
    busy.unlink()
    assert grade(tmp_path / "in") == grade(tmp_path / "in") == {"a": ("40", "ok"), "b": ("40", "ok")}
    assert len(runs) == 4
    assert simgames("grade", "blackjack", tmp_path / "in", "--out", tmp_path / "out") == 1
    assert "holds the grades of war" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["grade", "war"], ["tournament"]])
def test_a_second_run_into_one_folder_is_refused(tmp_path, capsys, command):
    with only_run_in(tmp_path / "out"):
        assert simgames(*command, save(tmp_path / "a.ipynb", FULL), "--out", tmp_path / "out") == 1
    assert "Another run is writing" in capsys.readouterr().err


def test_grading_an_old_zip_again_does_not_hide_that_a_submission_was_withdrawn(small_course):
    course = small_course
    old = course.download(dict.fromkeys([ANA, BO], course.notebook()))
    course.grade(path=old)
    old = old.rename(old.with_name("old.zip"))
    course.grade(path=course.download({BO: course.notebook()}, minute=1))
    assert course.grade(path=old)["Quill, Ana"] == ("10", "check: no longer among the submissions")
