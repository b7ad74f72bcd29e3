"""`simgames gradebook`: graded folders joined into the term's marks."""

import pytest
from samples import read_csv, save, simgames
from small_course import ANA, BO, CANVAS, SmallCourse

from helpers.classroom.files import Problem
from helpers.classroom.grading.weights import Scheme


@pytest.fixture
def course(tmp_path):
    """In quiz and test, Ana has 60% and 90%, Bo 100% and 50%, and Cy nothing."""
    course = SmallCourse(tmp_path)
    course.hand_in(ANA, triple="0")
    course.hand_in(BO)
    course.hand_in(ANA, "test")
    course.hand_in(BO, "test")
    course.decide("test,mark,aquill,why,8,", "test,mark,bvance,why,0,")
    course.grade("quiz")
    course.grade("test")
    return course


def totals(course, *options):
    assert simgames("gradebook", course.out("quiz"), course.out("test"), "--out", course.root / "t.csv", *options) == 0
    return {name: row["total"] for name, row in read_csv(course.root / "t.csv").items()}


def test_weights_dropping_and_the_file_to_import(course):
    assert totals(course) == {"Quill, Ana": "75", "Vance, Bo": "75", "Ng, Cy": "0"}
    assert list(totals(course, "--weights", "quiz=1", "test=3").values()) == ["82.5", "62.5", "0"]
    assert list(totals(course).values()) == ["82.5", "62.5", "0"]
    assert list(totals(course, "--drop-lowest").values()) == ["90", "100", "0"]
    assert list(totals(course, "--never-drop", "test").values()) == ["90", "62.5", "0"]
    ana = read_csv(course.root / "t-import.csv")["Quill, Ana"]
    assert [ana[title] for title in ("ID", "Quiz (71)", "Test (72)", "Term total")] == ["501", "6", "18", "90"]


def test_the_latest_decisions_count_and_an_unfinished_mark_gives_no_total(course, capsys):
    course.decide("test,mark,aquill,why,10,", ",remove,cng,,,")
    assert totals(course) == {"Quill, Ana": "80", "Vance, Bo": ""}
    assert "needs marking by hand" in read_csv(course.root / "t.csv")["Vance, Bo"]["status"]
    assert "Vance, Bo" not in read_csv(course.root / "t-import.csv")
    assert "newer than its feedback" in capsys.readouterr().out
    course.decide("test,remove,bvance,,,Excused.")
    assert totals(course)["Vance, Bo"] == "100"


def test_nobody_gets_0_while_a_hand_in_belongs_to_nobody(course):
    course.hand_in("mine.ipynb")
    course.grade()
    assert totals(course) == {"Quill, Ana": "75", "Vance, Bo": "75", "Ng, Cy": ""}


def test_marks_typed_on_the_platform_count_and_an_edited_table_is_kept(course):
    totals(course)
    save(course.root / "t.csv", "my notes")
    fresh = CANVAS.replace("aquill,A,,", "aquill,A,6,20").replace("cng,B,,", "cng,B,5,EX") + '"Ode, Di",504,dode,B,,\n'
    found = totals(course, "--roster", save(course.root / "fresh.csv", fresh.replace("Vance, Bo", "Vance-Li, Bo")))
    assert found == {"Quill, Ana": "80", "Vance-Li, Bo": "75", "Ng, Cy": "50", "Ode, Di": "0"}
    assert (course.root / "t.edited-1.csv").read_text() == "my notes"


def test_a_namesake_never_gets_anothers_marks(course):
    fresh = save(course.root / "fresh.csv", CANVAS.replace("501,aquill", "777,aquill2"))
    assert totals(course, "--roster", fresh)["Quill, Ana"] == ""


def test_without_a_roster_students_are_joined_by_name(tmp_path):
    course = SmallCourse(tmp_path)
    course.hand_in("ana quiz.ipynb", triple="0")
    course.hand_in("bo.ipynb")
    course.hand_in("Ana - test (1).ipynb", "test")
    course.decide("test,drop,,why,,")
    course.grade("quiz", roster=False)
    course.grade("test", roster=False)
    assert totals(course) == {"ana quiz": "80", "bo": "50"}


@pytest.mark.parametrize(
    "weights, lowest, never, cause",
    [
        (["a=1"], 0, [], "none for b"),
        (["a=1", "b=x"], 0, [], "b=x"),
        (["a=0", "b=0"], 0, [], "Every weight is 0"),
        ([], 2, [], "from 0 to 1"),
        ([], 1, ["c"], "names c"),
    ],
)
def test_a_scheme_that_makes_no_sense(weights, lowest, never, cause):
    with pytest.raises(Problem, match=cause):
        Scheme.of(["a", "b"], weights, lowest, never)
