"""One exercise's folder, week after week: other files take the same names, people come and go, and things move."""

import shutil
from datetime import date, datetime
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook
from openpyxl import Workbook

from simgames import files
from simgames.decisions.parse import COLUMNS, read_sheet
from tests.support.samples import read_csv, save, simgames, solved
from tests.support.small_course import ANA, BO, CANVAS, question_cells, worksheet

GRADE = "grade", "quiz", "submissions.zip", "--out", "graded/quiz"
MONDAY = "Monday, 5 October 2026, 9:00 PM"
NEXT_YEAR = 'Student,ID,Section\nPoints Possible,,\n"New, Nia",601,A\n"Vance, Bo",502,A\n'


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def course(small_course):
    """Ana has 6 of 10, and Bo 10."""
    small_course.download({ANA: small_course.notebook(triple="0"), BO: small_course.notebook()})
    assert simgames(*GRADE, "--roster", "roster.csv") == 0
    return small_course


def again(course, *options):
    assert simgames("grade", "quiz", "--out", "graded/quiz", *options) == 0
    return {name: (row["score"], row["status"]) for name, row in read_csv("graded/quiz/grades.csv").items()}


def test_another_exercises_download_changes_nothing(course, capsys):
    before = contents("graded")
    course.download({"quillana_501_9500_war.ipynb": solved("war")})
    assert simgames(*GRADE) == 1 and "are not quiz" in capsys.readouterr().err
    assert contents("graded") == before


def test_one_students_wrong_file_does_not_take_their_mark_away(course):
    course.download({"quillana_501_9500_war.ipynb": solved("war"), BO: course.notebook()}, minute=1)
    assert simgames(*GRADE) == 0
    assert again(course)["Quill, Ana"] == (
        "6",
        "check: their latest file is of another exercise, so an earlier one counts",
    )


def test_next_weeks_worksheet_under_the_same_name(small_course, capsys):
    course = small_course
    for exercise, number, triple in ("quiz", 11, "0"), ("test", 21, "3 * x"):
        save(course.roster, worksheet((number, "Ana Quill", MONDAY)))
        course.hand_in(f"Ana Quill_{number}_assignsubmission_file/{exercise}.ipynb", exercise, triple=triple)
        course.decide("test,drop,,why,,")
        course.grade(exercise)
    save(course.roster, worksheet((21, "Ana Quill", MONDAY, "Graded", "10")))
    assert course.totals() == course.totals("--roster", course.roster) == {"Ana Quill": "80"}
    assert not (course.root / "t-import.csv").exists()  # it would put the total into the assignment `test`
    assert again(course)["Ana Quill"] == ("6", "ok")
    assert simgames("grade", "quiz", "--out", "graded/quiz", "--roster", course.roster) == 1
    assert "worksheet of another assignment" in capsys.readouterr().err


def test_an_old_moodle_download_that_looks_new(small_course):
    """The dates inside a zip may only say when it was made, so the worksheet has to vouch for a replacement."""
    course = small_course
    file = "Ana Quill_11_assignsubmission_file/quiz.ipynb"
    save(course.roster, worksheet((11, "Ana Quill", MONDAY)))
    course.grade(path=course.download({file: course.notebook()}, minute=1))
    course.grade(path=course.download({file: course.notebook(triple="0")}, minute=2))
    assert "the worksheet does not show" in again(course)["Ana Quill"][1] and not read_csv(course.out() / "import.csv")
    save(course.roster, worksheet((11, "Ana Quill", MONDAY)))
    assert course.grade(path=course.download({file: course.notebook()}, minute=3))["Ana Quill"] == ("10", "ok")


def test_when_canvas_newly_calls_an_upload_late_a_row_settles_it(course):
    course.decide(",penalty,,,10%,")
    for minute, file in enumerate([BO.replace("LATE_", ""), BO], 1):
        status = course.grade(path=course.download({file: course.notebook()}, minute))["Vance, Bo"][1]
    assert "in one download that it was late" in status and "502" not in course.imported()
    course.decide(",penalty,,,10%,", "quiz,handed in,bvance,,1 day late,")
    assert again(course)["Vance, Bo"] == ("9", "ok")


def test_grade_knows_what_the_terms_import_file_put_on_the_platform(course):
    course.decide("quiz,remove,aquill,,,")
    course.totals("--roster", course.roster)
    save(course.roster, CANVAS.replace("aquill,A,,", "aquill,A,EX,").replace("cng,B,,", "cng,B,0,"))
    again(course)
    course.decide()
    save(course.roster, course.roster.read_text() + "\n")
    course.grade(path=course.hand_in("ngcy_503_9003_quiz.ipynb"))
    assert course.imported() == {"501": "6", "502": "10", "503": "10"}


def test_a_fresh_export_under_the_same_name_is_used(course):
    save(course.roster, CANVAS.replace("aquill,A,,", "aquill,A,9,"))
    assert "already has the mark 9" in again(course)["Quill, Ana"][1] and course.imported() == {"502": "10"}
    assert course.totals()["Quill, Ana"] == "90"


def test_an_old_command_does_not_bring_back_an_old_export(course):
    again(course, "--roster", save(Path("fresh.csv"), CANVAS.replace("aquill,A,,", "aquill,A,9,")))
    assert simgames(*GRADE, "--roster", "roster.csv") == 0
    assert course.imported() == {"502": "10"} and "is older than" in course.summary()


def test_an_old_command_does_not_bring_back_an_emailed_file(course):
    emailed = course.hand_in("Ana Quill.ipynb", triple="x * 3")
    course.grade(path=emailed)
    course.grade(path=course.hand_in("quillana_501_9009_quiz.ipynb", double="0"))
    assert course.grade(path=emailed)["Quill, Ana"] == ("4", "ok")


def test_a_mark_that_is_typed_back_is_not_taken_for_ours(course):
    course.decide(",penalty,,,10%,")
    assert again(course)["Vance, Bo"] == ("9", "ok")
    save(course.roster, CANVAS.replace("bvance,A,,", "bvance,A,10,"))
    assert course.totals("--roster", course.roster)["Vance, Bo"] == ""
    assert "may be typed" in again(course)["Vance, Bo"][1] and "502" not in course.imported()
    assert again(course, "--replace-marks")["Vance, Bo"] == ("9", "ok") and course.imported()["502"] == "9"


def test_our_own_imported_mark_is_replaced_by_a_regrade(course):
    save(course.roster, CANVAS.replace("aquill,A,,", "aquill,A,6.00,"))
    for mark in 1, 2:
        course.decide(f"quiz,mark,aquill,triple,{mark},")
        again(course)
        assert course.imported()["501"] == str(6 + mark)


def test_marks_that_are_not_yet_posted_excuse_nobody(course):
    save(course.roster, CANVAS.replace("A,,", "A,N/A,").replace("B,,", "B,N/A,"))
    assert "hid these marks" in again(course)["Quill, Ana"][1]
    assert set(course.totals().values()) == {""}


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_the_teaching_folder_may_be_moved_or_copied(course, tmp_path_factory, monkeypatch, move):
    place = tmp_path_factory.mktemp("elsewhere") / "Enseñanza 2026"
    monkeypatch.chdir(place.parent)
    move(course.root, place)
    monkeypatch.chdir(place)
    course.root = place
    course.decide("quiz,mark,aquill,,3,")
    assert course.totals()["Quill, Ana"] == "30" and again(course)["Quill, Ana"] == ("3", "ok")


def test_a_graded_folder_is_whole_by_itself(course, tmp_path_factory, monkeypatch):
    place = tmp_path_factory.mktemp("elsewhere")
    shutil.copytree("graded", place / "deeper/graded")
    monkeypatch.chdir(place / "deeper")
    assert again(course)["Quill, Ana"] == ("6", "ok")


def test_no_score_is_read_from_formgraders_database(course):
    with Gradebook("sqlite:///graded/quiz/nbgrader/gradebook.db") as book:
        book.find_grade("double", "quiz", "quiz", "quillana-501").auto_score = 1
        book.db.commit()
    assert course.totals()["Quill, Ana"] == "60"
    shutil.rmtree("graded/quiz/nbgrader")
    assert course.totals()["Quill, Ana"] == "60" and again(course)["Quill, Ana"] == ("6", "ok")


def test_a_question_can_be_added_after_grading(course):
    with Gradebook("sqlite:///graded/quiz/nbgrader/gradebook.db") as book:
        book.find_grade("triple", "quiz", "quiz", "quillana-501").manual_score = 2
        book.db.commit()
    source = nbformat.read(course.source / "quiz/quiz.ipynb", 4)
    source.cells += question_cells("quadruple", 5, 4)
    save(course.source / "quiz/quiz.ipynb", source)
    assert again(course)["Quill, Ana"] == ("8", "ok")
    assert read_csv("graded/quiz/grades.csv")["Quill, Ana"]["max_score"] == "15"


@pytest.mark.parametrize("marker", ["decisions", "Formgrader"])
def test_a_regrade_is_questioned_when_the_check_overtakes_it(small_course, marker):
    course = small_course
    course.edit_source('"triple(3)", 9', '"triple(-1)", -3')
    course.hand_in(ANA, triple="3 * abs(x)")
    course.decide("quiz,mark,aquill,triple,3," if marker == "decisions" else "")
    course.grade()
    with Gradebook("sqlite:///graded/quiz/nbgrader/gradebook.db") as book:
        book.find_grade("triple", "quiz", "quiz", "quillana-501").manual_score = 3 if marker == "Formgrader" else None
        book.db.commit()
    assert course.grade()["Quill, Ana"] == ("9", "ok")
    course.edit_source('"triple(-1)", -3', '"triple(3)", 9')
    assert course.grade()["Quill, Ana"][1].startswith("check:") and course.imported() == {}


def test_a_row_that_comes_with_a_new_download_may_be_about_the_old_one(course):
    course.decide("quiz,mark,aquill,triple,2,")
    course.download({"quillana_501_9100_quiz.ipynb": course.notebook(), BO: course.notebook()}, minute=1)
    assert simgames(*GRADE) == 0 and course.imported() == {"502": "10"}


@pytest.mark.parametrize(
    "rows, marks",
    [
        ([",partners,aquill,,cng,", "quiz,partners,bvance,,cng,"], {"501": "6", "502": "10", "503": "10"}),
        ([",partners,aquill,,cng,", "quiz,partners,aquill,,bvance,"], {"501": "6", "502": "10"}),
        ([",partners,aquill,,cng,", ",remove,aquill,,,"], {"502": "10", "503": "6"}),
        ([",partners,aquill,,cng,", "quiz,mark,cng,,0,"], {"501": "6", "502": "10", "503": "0"}),
        ([",partners,aquill,,cng,", "quiz,mark,cng,triple,4,"], {"501": "10", "502": "10", "503": "10"}),
        ([",partners,aquill,,cng,", "quiz,mark,cng,double,0,"], {"502": "10", "503": "0"}),
        ([",partners,bvance,,cng,", ",penalty,bvance,,50%,"], {"501": "6", "502": "5", "503": "10"}),
        ([",penalty,,,50%,", "Exercise: Quiz,extension,bvance,,any,"], {"501": "6"}),
        ([",penalty,,,50%,", "HW 1,extension,bvance,,any,"], {"501": "6"}),
        (["blakjack,deadline,,,5 Oct 2026,"], {"501": "6", "502": "10"}),
        ([',penalty,,,"1,000 points",'], {}),
    ],
)
def test_a_row_reaches_only_those_whom_it_is_about(course, rows, marks):
    course.decide(*rows)
    again(course)
    assert course.imported() == marks


def test_a_student_who_leaves_holds_nobody_up(course, capsys):
    course.decide(",partners,Ana Quill,,cng,")
    without_ana = CANVAS.replace('"Quill, Ana",501,aquill,A,,\n', '"Ode, Di",504,dode,A,,\n')
    rows = again(course, "--roster", save(Path("fresh.csv"), without_ana))
    assert rows["Quill, Ana"] == ("6", "not on the latest roster") and course.imported() == {"502": "10", "503": "6"}
    course.decide(",partners,Ana Quill,,cng,", ",remove,Ana Quill,,,")
    course.hand_in(BO, "test")
    course.decide(",partners,Ana Quill,,cng,", ",remove,Ana Quill,,,", "test,drop,,why,,")
    course.grade("test", "--roster", "fresh.csv", roster=False)
    assert course.totals("--roster", "fresh.csv") == {"Vance, Bo": "100", "Ode, Di": "0", "Ng, Cy": "30"}
    assert "decisions.csv, row" not in capsys.readouterr().out


@pytest.mark.parametrize("out", ["graded/quiz", "graded/another"])
def test_a_new_class_needs_a_new_term(course, capsys, out):
    course.decide("quiz,mark,everybody,triple,4,")
    course.totals()
    course.download({"newnia_601_9900_quiz.ipynb": course.notebook(triple="0")})
    command = *GRADE[:-1], out, "--roster", save(course.roster, NEXT_YEAR)
    assert simgames(*command) == 1 and "simgames new-term" in capsys.readouterr().err
    assert simgames("new-term", "2026") == 0 and simgames("new-term", "2026") == simgames("new-term", "../x") == 1
    assert simgames(*command, "--earlier", "instructor/terms/2026/graded/quiz") == 0
    assert {name: row["score"] for name, row in read_csv(f"{out}/grades.csv").items()} == {
        "New, Nia": "6",
        "Vance, Bo": "",
    }

    old = "instructor/terms/2026"  # it still opens, with its own decisions
    assert simgames("gradebook", f"{old}/graded/quiz", "--out", f"{old}/t.csv") == 0
    assert read_csv(f"{old}/t.csv")["Quill, Ana"]["total"] == "100" and not Path("t.csv").exists()
    assert simgames("gradebook", f"{old}/graded/quiz", out, "--out", "both.csv") == 1


def workbook(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if str(cell.value).endswith("%")):
        cell.value, cell.number_format = float(cell.value[:-1]) / 100, "0%"  # as Excel stores what was typed
    book.save(path)
    return path


def test_rosters_and_decisions_may_be_workbooks(small_course, capsys):
    course = small_course
    course.hand_in("Quiz_aquill_attempt_2026-10-06-09-00-00_quiz.ipynb")
    roster = workbook("class.xlsx", [["Name", "Login", "Student ID"], ["Zoë Quill", "aquill", 202612345678]])
    rows = [[None, "penalty", None, None, "10%"], ["quiz", "deadline", None, None, date(2026, 10, 5)]]
    course.decide()
    workbook("instructor/decisions.xlsx", [COLUMNS, *rows, ["quiz", "mark", 202612345678, "triple", 3.5]])
    assert course.grade("quiz", "--roster", roster, roster=False) == {"Zoë Quill": ("8.5", "ok")}
    assert "Zoë Quill,aquill,202612345678,8.5" in (course.out() / "import.csv").read_text("utf-8")
    course.decide("quiz,mark,aquill,triple,1,")
    assert simgames("grade", "quiz", "--out", course.out()) == 1
    assert "hold different decisions" in capsys.readouterr().err


@pytest.mark.parametrize(
    "row, cause",
    [
        (["quiz", "mark", "aquill", None, "80%"], "'80%' is not"),
        (["quiz", "mark", "aquill", "triple", "100%"], "'100%' is not"),
        (["quiz", "deadline", None, None, datetime(2026, 10, 6)], "could mean the start of that day or its end"),
        (["quiz", "mark", "aquill", "triple", 0.5], ""),
    ],
)
def test_a_workbooks_cell_is_read_as_it_is_shown(tmp_path, row, cause):
    (decision,) = read_sheet(workbook(tmp_path / "decisions.xlsx", [COLUMNS, row]))
    assert cause in decision.fault and (cause or (decision.value, decision.fault) == (0.5, ""))


@pytest.mark.parametrize(
    "roster, file, cause",
    [
        ("Name,ID\nJiří Dvořák,1\n".encode("cp1250"), "Jiří Dvořák.ipynb", "old encoding"),
        ("Name,ID\n山田 太郎,1\n".encode("shift_jis"), "山田 太郎.ipynb", "old encoding"),
        ("Name,Student ID\nAna Quill,2.02612E+11\n", "202612345678.ipynb", "a spreadsheet has rounded"),
        ("Name,Student ID\nAna Quill,40501\n", "0040501.ipynb", "dropped the zeros"),
    ],
)
def test_a_name_that_matches_nobody_gets_its_likely_cause(small_course, roster, file, cause):
    save(small_course.roster, roster)
    small_course.hand_in(file)
    assert cause in small_course.grade()[file.removesuffix(".ipynb")][1]


def test_a_table_that_is_open_in_excel_is_named_and_the_uploads_are_fresh(course, monkeypatch, capsys):
    replace = files.os.replace

    def as_on_windows(draft, path):
        if path.name == "grades.csv":
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(files.os, "replace", as_on_windows)
    course.decide("quiz,mark,aquill,triple,1,")
    assert simgames(*GRADE) == 1 and "grades.csv cannot be replaced. Close it" in capsys.readouterr().err
    assert course.imported()["501"] == "7"
