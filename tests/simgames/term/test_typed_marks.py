"""A mark or an excusal that was typed on the platform is never overwritten, once any export has shown it."""

import pytest

from tests.support.samples import read_csv, save, simgames
from tests.support.small_course import ANA, BO, CANVAS, worksheet

TYPED = CANVAS.replace("aquill,A,,", "aquill,A,9,").replace("bvance,A,,", "bvance,A,EX,")
KEPT = {"Quill, Ana": "90", "Vance, Bo": "", "Ng, Cy": "0"}


@pytest.fixture
def course(small_course):
    small_course.hand_in(ANA, triple="0"), small_course.hand_in(BO)
    small_course.grade()
    return small_course


def grade_with(course, name, text, *options):
    return course.grade("quiz", "--roster", save(course.root / name, text), *options, roster=False)


def test_grading_again_sees_the_export_that_a_later_exercise_was_given(course):
    course.hand_in(ANA, "test")
    course.grade("test", "--roster", save(course.root / "week2.csv", TYPED), roster=False)
    course.grade(roster=False)
    assert course.imported() == {} and course.totals(exercises=["quiz"]) == KEPT


def test_an_old_export_that_is_saved_again_does_not_undo_them(course):
    grade_with(course, "friday.csv", TYPED)
    rows = grade_with(course, "monday.csv", CANVAS + "\n")
    assert "an earlier export had the typed mark 9" in rows["Quill, Ana"][1] and course.imported() == {}
    assert course.totals(exercises=["quiz"]) == KEPT | {"Quill, Ana": ""}
    grade_with(course, "monday.csv", CANVAS + "\n", "--replace-marks")
    assert course.imported() == {"501": "6", "502": "10"}


def test_nor_does_it_in_the_terms_table_alone(course):
    grade_with(course, "friday.csv", TYPED)
    monday = save(course.root / "monday.csv", CANVAS + "\n")
    assert course.totals("--roster", monday, exercises=["quiz"]) == KEPT | {"Quill, Ana": ""}


def test_an_assignment_that_is_renamed_is_followed_by_its_number(course):
    renamed = TYPED.replace("Quiz (71)", "Week 1 homework (71)")
    assert course.totals("--roster", save(course.root / "new.csv", renamed), exercises=["quiz"]) == KEPT
    assert "quiz" not in read_csv(course.root / "t-import.csv")["Ng, Cy"]
    grade_with(course, "new.csv", renamed)
    assert course.imported() == {} and course.totals(exercises=["quiz"]) == KEPT


def test_a_newer_export_of_part_of_the_class_is_not_taken_for_the_class(course, capsys):
    whole = save(course.root / "whole.csv", CANVAS)
    grade_with(course, "part.csv", TYPED.rpartition('"Ng')[0])
    assert simgames("gradebook", course.out(), "--out", "t.csv", "--roster", whole) == 1
    assert "Export the whole class afresh" in capsys.readouterr().err


def test_a_term_that_is_put_away_keeps_its_roster(course):
    course.totals("--roster", save(course.root / "gradebook.csv", TYPED))
    assert simgames("new-term", "2026") == 0
    save(course.root / "gradebook.csv", "Name\nNia New\n")
    old = course.root / "instructor/terms/2026"
    assert simgames("gradebook", old / "graded/quiz", "--out", old / "t.csv") == 0
    assert read_csv(old / "t.csv")["Quill, Ana"]["total"] == "90"


def test_the_terms_tables_know_of_each_others_exports_and_totals(course):
    def table(name, *options):
        assert simgames("gradebook", course.out(), "--out", f"{name}.csv", *options) == 0
        return read_csv(course.root / f"{name}-import.csv")["Quill, Ana"]

    assert table("midterm", "--roster", course.roster)["Term total"] == "60"
    with_totals = TYPED.replace("Test (72)", "Term total (73)").replace("10,20", "10,100").replace("A,9,", "A,9,60")
    assert table("term", "--roster", save(course.root / "new.csv", with_totals))["Term total (73)"] == "90"
    assert table("midterm")["Term total (73)"] == "90"
    course.grade(roster=False)
    assert course.imported() == {}


def test_an_old_export_with_a_new_time_is_known_by_its_content(course, capsys):
    grade_with(course, "second.csv", TYPED.replace("A,9,", "A,7,"))
    grade_with(course, "third.csv", TYPED)
    second = course.root / "second.csv"
    second.touch()
    assert simgames("grade", "quiz", "--out", course.out(), "--roster", second) == 1
    assert "just like an earlier roster" in capsys.readouterr().err
    assert simgames("gradebook", course.out(), "--out", "t.csv", "--roster", second) == 1
    assert "just like an export" in capsys.readouterr().err


def test_an_export_that_lacks_the_exercises_column_adds_no_second_one(course):
    grade_with(course, "friday.csv", TYPED)
    other = save(course.root / "other.csv", CANVAS.replace("Quiz (71)", "Essay (75)"))
    assert course.totals("--roster", other, exercises=["quiz"]) == KEPT
    assert "quiz" not in read_csv(course.root / "t-import.csv")["Ng, Cy"]


def test_a_0_that_is_typed_back_is_seen_though_the_export_is_as_before(course):
    with_a_0 = CANVAS.replace("cng,B,,", "cng,B,0,")
    course.totals("--roster", course.roster, exercises=["quiz"])
    course.hand_in("ngcy_503_9003_quiz.ipynb")
    assert grade_with(course, "export.csv", with_a_0)["Ng, Cy"] == ("10", "ok")
    export = save(course.root / "export.csv", with_a_0)  # after that 10 was imported, and then typed over
    assert course.totals("--roster", export, exercises=["quiz"])["Ng, Cy"] == ""
    grade_with(course, "export.csv", with_a_0)
    assert "503" not in course.imported()


def test_a_mark_typed_on_moodle_must_go_into_its_own_folder(small_course, capsys):
    course = small_course
    row = 11, "Ana Quill", "Monday, 5 October 2026, 9:00 AM", "Submitted for grading"
    save(course.roster, worksheet(row))
    course.hand_in("Ana Quill_11_assignsubmission_file_quiz.ipynb")
    course.grade()
    fresh = save(course.root / "fresh.csv", worksheet((*row, "7.5")))
    assert simgames("gradebook", course.out(), "--out", "t.csv", "--roster", fresh) == 1
    assert "First run: simgames grade quiz" in capsys.readouterr().err


def test_an_export_that_only_the_terms_table_has_read_is_kept(course):
    export = save(course.root / "export.csv", TYPED)
    assert course.totals("--roster", export, exercises=["quiz"]) == KEPT
    save(export, CANVAS.replace("Quiz (71)", "Essay (75)"))
    assert course.totals("--roster", export, exercises=["quiz"]) == KEPT
    export.unlink()
    course.grade(roster=False)
    assert course.imported() == {}


def test_an_upload_just_after_the_download_does_not_make_the_earlier_file_late(small_course):
    course = small_course
    course.decide(",penalty,,,10%,", "quiz,deadline,,,5 Oct 2026 23:59,")
    results = []
    for minute, (triple, day) in enumerate([("0", 5), ("0", 8), ("3 * x", 8)]):
        save(course.roster, worksheet((11, "Ana Quill", f"{day} October 2026, 9:00 AM")))
        files = {"Ana Quill_11_assignsubmission_file/quiz.ipynb": course.notebook(triple=triple)}
        score, status = course.grade(path=course.download(files, minute))["Ana Quill"]
        results.append((score, status.partition(".")[0]))
    assert results == [("6", "ok"), ("6", "check: the worksheet shows a later submission"), ("9", "ok")]


def test_an_older_moodle_download_displaces_no_newer_work_and_clears_no_doubt(small_course):
    course = small_course

    def grade(day, ana, has_bo=True):
        time = f"{day} October 2026, 9:00 AM"
        bo = (12, "Bo Vance", "5 October 2026, 8:00 AM") if has_bo else (12, "Bo Vance", "-", "No submission")
        save(course.roster, worksheet((11, "Ana Quill", time), bo))
        files = {"Ana Quill_11_assignsubmission_file/quiz.ipynb": course.notebook(triple=ana)}
        files |= {"Bo Vance_12_assignsubmission_file/quiz.ipynb": course.notebook(triple="1")} if has_bo else {}
        return course.grade(path=course.download(files, minute=day))

    grade(7, "3 * x")
    grade(9, "3 * x", has_bo=False)  # she has gone back to her first file, and he has taken his away
    rows = grade(8, "0")
    assert rows["Ana Quill"][0] == "10" and rows["Bo Vance"][1].startswith("check:")
