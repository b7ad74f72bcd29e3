"""`simgames gradebook`: graded folders joined into the term's marks."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simgames.files import Problem
from simgames.term.weights import Scheme
from tests.support.samples import read_csv, save
from tests.support.small_course import ANA, BO, CANVAS, worksheet


@pytest.fixture
def course(small_course):
    """In quiz and test, Ana has 60% and 90%, Bo 100% and 50%, and Cy nothing."""
    course = small_course
    course.hand_in(ANA, triple="0")
    course.hand_in(BO)
    course.hand_in(ANA, "test")
    course.hand_in(BO, "test")
    course.decide("test,mark,aquill,why,8,", "test,mark,bvance,why,0,")
    course.grade("quiz")
    course.grade("test")
    return course


def test_weights_dropping_and_the_file_to_import(course):
    assert course.totals() == {"Quill, Ana": "75", "Vance, Bo": "75", "Ng, Cy": "0"}
    assert list(course.totals("--weights", "quiz=1", "test=3").values()) == ["82.5", "62.5", "0"]
    assert list(course.totals().values()) == ["82.5", "62.5", "0"]
    assert list(course.totals("--drop-lowest").values()) == ["90", "100", "0"]
    assert list(course.totals("--never-drop", "test").values()) == ["90", "62.5", "0"]
    course.totals("--roster", course.roster)
    ana = read_csv(course.root / "t-import.csv")["Quill, Ana"]
    assert [ana[title] for title in ("ID", "Quiz (71)", "Test (72)", "Term total")] == ["501", "6", "18", "90"]


def test_the_latest_decisions_count_and_an_unfinished_mark_gives_no_total(course, capsys):
    course.decide("test,mark,aquill,why,10,", ",remove,cng,,,")
    assert course.totals() == {"Quill, Ana": "80", "Vance, Bo": ""}
    assert "needs marking by hand" in read_csv(course.root / "t.csv")["Vance, Bo"]["status"]
    assert "Vance, Bo" not in read_csv(course.root / "t-import.csv")
    assert "newer than its feedback" in capsys.readouterr().out
    course.decide("test,remove,bvance,,,Excused.")
    assert course.totals()["Vance, Bo"] == "100"


def test_nobody_gets_0_while_a_hand_in_belongs_to_nobody(course):
    course.hand_in("mine.ipynb")
    course.grade()
    assert course.totals() == {"Quill, Ana": "75", "Vance, Bo": "75", "Ng, Cy": ""}


def test_marks_typed_on_the_platform_count_and_an_edited_table_is_kept(course):
    course.totals()
    save(course.root / "t.csv", "my notes")
    fresh = CANVAS.replace("aquill,A,,", "aquill,A,6,20").replace("cng,B,,", "cng,B,5,EX") + '"Ode, Di",504,dode,B,,\n'
    found = course.totals("--roster", save(course.root / "fresh.csv", fresh.replace("Vance, Bo", "Vance-Li, Bo")))
    assert found == {"Quill, Ana": "80", "Vance-Li, Bo": "75", "Ng, Cy": "50", "Ode, Di": "0"}
    assert (course.root / "t.edited-1.csv").read_text() == "my notes"


def test_a_namesake_never_gets_anothers_marks(course):
    fresh = save(course.root / "fresh.csv", CANVAS.replace("501,aquill", "777,aquill2"))
    assert course.totals("--roster", fresh)["Quill, Ana"] == ""


def test_without_a_roster_students_are_joined_by_name(small_course):
    course = small_course
    course.hand_in("ana quiz.ipynb", triple="0")
    course.hand_in("bo.ipynb")
    course.hand_in("Ana - test (1).ipynb", "test")
    course.decide("test,drop,,why,,")
    course.grade("quiz", roster=False)
    course.grade("test", roster=False)
    assert course.totals() == {"ana quiz": "80", "bo": "50"}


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


def test_missing_and_excused_work_import_as_canvas_needs_them(course):
    course.decide("test,mark,aquill,why,8,", "test,remove,bvance,,,", "test,remove,Di Ode,,,She joined late.")
    fresh = save(course.root / "fresh.csv", CANVAS + '"Ode, Di",504,dode,B,,\n')
    course.totals("--roster", fresh)
    rows = read_csv(course.root / "t-import.csv")
    cells = {name: (rows[name]["Quiz (71)"], rows[name]["Test (72)"]) for name in ("Vance, Bo", "Ng, Cy", "Ode, Di")}
    assert cells == {"Vance, Bo": ("10", "EX"), "Ng, Cy": ("0", "0"), "Ode, Di": ("0", "EX")}

    save(fresh, CANVAS.replace("cng,B,,", "cng,B,0,0"))  # exported after that import, and then Cy's work comes
    course.grade(path=course.hand_in("ngcy_503_9003_quiz.ipynb"))
    assert course.totals()["Ng, Cy"] == "50"
    assert read_csv(course.root / "t-import.csv")["Ng, Cy"]["Quiz (71)"] == "10"


def test_an_old_export_never_goes_back_with_the_exercises_columns(course):
    course.totals()
    assert list(read_csv(course.root / "t-import.csv")["Quill, Ana"])[-2:] == ["Section", "Term total"]


def test_a_newcomer_never_gets_a_leavers_mark(small_course):
    header = "Name,Student ID,Email,Tutor email\nBo Vance,40502,bv@x.edu,jones@x.edu\n"
    save(small_course.roster, header + "Ana Quill,40501,aq@x.edu,smith@x.edu\n")
    small_course.hand_in("Ana Quill.ipynb")
    small_course.grade()
    december = save(small_course.root / "december.csv", header + "Cy Ward,40777,cw@x.edu,smith@x.edu\n")
    assert small_course.totals("--roster", december) == {"Bo Vance": "0", "Cy Ward": "0"}


@given(
    st.lists(st.tuples(st.integers(1, 50), st.integers(0, 20)), min_size=2, max_size=6),
    st.integers(0, 3),
    st.booleans(),
)
def test_dropping_gives_the_best_total_so_more_work_never_lowers_it(marks, drops, first_must_count):
    weights = {str(number): weight for number, (weight, _) in enumerate(marks)}
    shares = {str(number): earned / 20 for number, (_, earned) in enumerate(marks)}
    scheme = Scheme(weights, drops, ["0"] if first_must_count else [])
    sizes = range(max(1, len(marks) - drops), len(marks) + 1)
    choices = [kept for size in sizes for kept in combinations(weights, size) if "0" in kept or not first_must_count]
    best = max(sum(weights[name] * shares[name] for name in kept) / sum(map(weights.get, kept)) for kept in choices)
    total, _ = scheme.total(shares)
    assert total == pytest.approx(100 * best, abs=0.006)
    assert all(scheme.total(shares | {name: shares[name] + 0.1})[0] >= total for name in shares)


@pytest.mark.parametrize("is_graded_with_it", [True, False])
def test_without_a_roster_typed_marks_come_from_the_newest_export(course, is_graded_with_it):
    save(course.roster, CANVAS.replace("aquill,A,,", "aquill,A,8,").replace("bvance,A,,", "bvance,A,EX,"))
    if is_graded_with_it:
        course.grade("test")
        course.roster.unlink()
    assert course.totals() == {"Quill, Ana": "85", "Vance, Bo": "50", "Ng, Cy": "0"}


def test_a_0_in_place_of_a_former_partners_mark_is_pointed_out(course):
    course.decide("test,mark,aquill,why,8,", ",partners,aquill,,cng,")
    course.grade("quiz")
    course.decide("test,mark,aquill,why,8,")
    assert course.totals()["Ng, Cy"] == "0"
    status = read_csv(course.root / "t.csv")["Ng, Cy"]["status"]
    assert "quiz: check: no submission now, so it counts as 0, but we once gave 6" in status


@pytest.mark.parametrize("is_named_again", [True, False])
def test_a_newer_export_takes_the_place_of_an_older_one(course, capsys, is_named_again):
    october = save(course.root / "october.csv", CANVAS)
    course.totals("--roster", october)
    save(course.roster, CANVAS.replace("aquill,A,,", "aquill,A,8,").replace("bvance,A,,", "bvance,A,EX,"))
    course.grade("test")
    totals = course.totals(*["--roster", october] * is_named_again)
    assert totals == {"Quill, Ana": "85", "Vance, Bo": "50", "Ng, Cy": "0"}
    assert "read from roster.csv, as a graded folder has it, which is newer than october.csv" in capsys.readouterr().out


def test_marks_from_before_a_check_was_fixed_are_not_ok(course):
    course.edit_source("return 3 * x", "return x * 3")
    course.totals()
    assert "quiz: check: the exercise has changed" in read_csv(course.root / "t.csv")["Quill, Ana"]["status"]
    course.grade("quiz")
    course.totals()
    assert "has changed" not in read_csv(course.root / "t.csv")["Quill, Ana"]["status"]


def test_an_import_file_is_never_left_out_of_date(small_course):
    course = small_course
    save(course.roster, worksheet((11, "Ana Quill", "Monday, 5 October 2026, 9:00 AM")))
    course.hand_in("Ana Quill_11_assignsubmission_file_quiz.ipynb")
    course.grade()
    total = save(course.root / "total.csv", worksheet((31, "Ana Quill", "-", "No submission")))
    course.totals("--roster", total)
    assert (course.root / "t-import.csv").exists()
    save(total, course.roster.read_bytes())
    course.totals()
    assert not (course.root / "t-import.csv").exists()


def test_a_withdrawn_mark_is_to_be_cleared_on_the_platform(course):
    course.decide("test,mark,aquill,why,8,", ",partners,aquill,,cng,")
    course.grade("quiz")
    course.decide("test,mark,aquill,why,8,")
    course.grade("quiz")
    assert "Ng, Cy no longer has a mark. If you imported their 6, clear it by hand." in course.summary()
