"""decisions.csv: each kind of row, and the rows that cannot be followed."""

from datetime import datetime

import pytest
from nbgrader.api import Gradebook

from simgames.dates import read_time
from simgames.decisions import parse
from simgames.files import Problem
from tests.support.samples import read_csv, save, simgames
from tests.support.small_course import ANA, BO

HEADER = ",".join(parse.COLUMNS)


@pytest.fixture
def course(small_course):
    course = small_course
    course.hand_in(ANA, triple="0")
    course.hand_in(BO)
    return course


def test_a_mark_is_changed_with_its_reason_and_the_sheet_is_never_written(course):
    sheet = course.decide("quiz,mark,aquill,Triple,3.5,A <fair> try.", "quiz,mark,Cy Ng,,7,On paper.")
    before = sheet.read_bytes()
    assert course.grade() == {"Quill, Ana": ("9.5", "ok"), "Vance, Bo": ("10", "ok"), "Ng, Cy": ("7", "ok")}
    assert course.imported() == {"501": "9.5", "502": "10", "503": "7"}
    assert "A &lt;fair&gt; try." in course.feedback("quillana") and "On paper." in course.feedback("ng-cy")
    assert sheet.read_bytes() == before

    course.hand_in("quillana_501_9009_quiz.ipynb", batch="again")
    again = course.grade(path=course.root / "in/again/quillana_501_9009_quiz.ipynb")
    assert again["Quill, Ana"] == ("9.5", "check: triple has changed since decisions.csv, row 2 marked it")
    course.decide()
    assert course.grade()["Quill, Ana"] == ("10", "ok") and "503" not in course.imported()


def test_a_row_that_cannot_be_followed_is_reported_and_holds_back_its_mark(course, capsys):
    course.decide(
        "quiz,mark,Di Ode,triple,1,", "quiz,mark,aquill,tripel,1,", "quizz,remove,bvance,,,", ",excuse,cng,,,"
    )
    assert course.grade()["Quill, Ana"] == ("6", "check: decisions.csv, row 3 could not be followed")
    assert course.imported() == {}  # `quizz` is most likely this exercise, so Bo's mark waits too
    for said in capsys.readouterr().out, (course.out() / "summary.html").read_text("utf-8"):
        assert all(word in said for word in ("Di Ode", "tripel", "quizz", "excuse"))
    course.decide("quiz,mark,aquill,triple,1,", "quiz,mark,501,triple,2,")
    assert "row 2 and decisions.csv, row 3 disagree" in course.grade()["Quill, Ana"][1]
    assert course.imported() == {"502": "10"}


@pytest.mark.parametrize("name", ["Ana", "Ana Quil", "Anna Quill"])
def test_a_name_that_is_nearly_right_changes_nothing_but_holds_that_mark_back(course, capsys, name):
    course.decide(f"quiz,mark,{name},triple,1,")
    assert course.grade()["Quill, Ana"][0] == "6" and course.imported() == {"502": "10"}
    assert "It is close to Quill, Ana" in capsys.readouterr().out


def test_a_total_by_hand_waits_when_a_drop_changes_what_it_is_out_of(course):
    course.decide("quiz,mark,aquill,,5,", "quiz,mark,bvance,,0,")
    course.grade()
    course.decide("quiz,mark,aquill,,5,", "quiz,mark,bvance,,0,", "quiz,drop,,triple,,")
    rows = course.grade()
    assert "was out of 10, and the exercise is now out of 6" in rows["Quill, Ana"][1] and rows["Vance, Bo"] == (
        "0",
        "ok",
    )
    assert course.imported() == {"502": "0"}


@pytest.mark.parametrize("folder", [".", "mail"])
def test_two_emailed_files_in_one_folder_never_share_a_mark(course, folder):
    first = course.hand_in("Untitled3.ipynb", double="0", batch=f"../{folder}")
    course.decide("quiz,owner,cng,,Untitled3.ipynb,")
    course.grade(path=first)
    assert course.imported() == {"503": "4"}
    course.grade(path=course.hand_in("my homework.ipynb", batch=f"../{folder}"))
    assert course.imported() == ({"503": "4"} if folder == "." else {})


def test_a_sheet_that_has_gone_is_not_taken_for_an_empty_one(course, capsys):
    sheet = course.decide("quiz,mark,aquill,triple,1,")
    course.grade()
    sheet.unlink()
    assert simgames("grade", "quiz", course.root / "in/quiz", "--out", course.out()) == 1
    assert "decisions.csv is not there" in capsys.readouterr().err and course.imported()["501"] == "7"


def test_owners_partners_and_removal(course):
    course.hand_in("final version.ipynb", double="0")
    assert "not matched" in course.grade()["final version"][1]
    course.decide("quiz,owner,Cy Ng,,final version.ipynb,", ",remove,Bo Vance,,,Left the course.")
    assert course.grade() == {"Ng, Cy": ("4", "ok"), "Quill, Ana": ("6", "ok")}
    assert course.imported() == {"501": "6", "503": "4"}

    course.decide("quiz,remove,final version,,,", ',partners,aquill,,"Ng, Cy",')
    course.grade()
    assert course.imported() == {"501": "6", "502": "10", "503": "6"}
    assert "joint work" in course.feedback("quillana")
    course.decide("quiz,owner,aquill,,final version,")
    assert course.grade()["Quill, Ana"] == ("4", "ok")


def test_a_dropped_question_keeps_the_marks_made_by_hand(course):
    course.hand_in(ANA, "test", triple="0")
    course.grade("test")
    with Gradebook(f"sqlite:///{course.out('test') / 'nbgrader/gradebook.db'}") as book:
        book.find_grade("why", "test", "test", "quillana-501").manual_score = 6
        book.db.commit()
    course.decide("test,drop,,triple,,It was ambiguous.")
    assert course.grade("test")["Quill, Ana"] == ("12", "ok")
    assert read_csv(course.out("test") / "grades.csv")["Quill, Ana"]["max_score"] == "16"
    assert course.imported("test") == {"501": "15"} and "It was ambiguous." in course.feedback("quillana", "test")
    course.decide("test,mark,aquill,why,8,")
    assert course.grade("test")["Quill, Ana"] == ("14", "ok")
    assert "why has 8 from decisions.csv, row 2, in place of 6 from Formgrader" in course.summary("test")


def test_canvas_says_who_was_late_but_not_how_late(course):
    def mark_of_bo(*rows):
        course.decide(*rows)
        assert course.grade()["Quill, Ana"] == ("6", "ok")
        return course.imported().get("502")

    assert mark_of_bo(",penalty,,,20%,See the syllabus.") == "8"
    assert "See the syllabus." in course.feedback("vancebo")
    assert mark_of_bo(",penalty,,,20%,", "quiz,extension,bvance,,any,Illness.") == "10"
    assert mark_of_bo(",penalty,,,1 point a day,") is None
    assert mark_of_bo(",penalty,,,1 point a day,", "quiz,handed in,bvance,,3 days late,") == "7"
    assert mark_of_bo(",penalty,,,50% a day,", "quiz,handed in,bvance,,3 days late,") == "0"


def test_a_deadline_is_held_against_the_platforms_own_times(small_course):
    course = small_course
    for login, time in ("aquill", "05-23-59-40"), ("bvance", "06-00-01-00"), ("cng", "08-12-00-00"):
        course.hand_in(f"Quiz_{login}_attempt_2026-10-{time}_quiz.ipynb")
    course.decide("quiz,deadline,,,5 Oct 2026,", ",penalty,,,10% a day,", "quiz,extension,cng,,Tue 6 Oct 2026,")
    course.grade()
    assert course.imported() == {"501": "10", "502": "9", "503": "8"}


def test_moodles_worksheet_says_when_each_came(small_course):
    course = small_course
    save(
        course.roster,
        "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),"
        'Last modified (grade)\nParticipant 11,Ana Quill,Submitted,,10.00,Yes,"Wednesday, 7 October 2026, 9:15 AM",-\n',
    )
    course.hand_in("Ana Quill_11_assignsubmission_file/quiz.ipynb")
    course.decide("quiz,deadline,,,2026-10-05 17:00,", ",penalty,,,10% a day,")
    assert course.grade() == {"Ana Quill": ("8", "ok")}


@pytest.mark.parametrize("text", ["Mon 5 Oct 2026 23:59", "2026-10-05", "October 5, 2026 11:59 PM", "5 oct 2026"])
def test_a_date_in_any_clear_form(text):
    assert read_time(text) == datetime(2026, 10, 5, 23, 59)


@pytest.mark.parametrize("text", ["5/10/2026", "5 Oct", "Tue 5 Oct 2026", "46300", "soon", "Oct 2026"])
def test_an_unclear_date_is_never_guessed(text):
    with pytest.raises(Problem, match="Write it as|wrong day"):
        read_time(text)


@pytest.mark.parametrize(
    "content",
    [
        f'{HEADER}\nquiz,mark,Zoë Ng,why,3.5,"Good; but, short"\n,partners,a,,b; c; d,\n',
        f'\ufeff{HEADER.title()}\r\nquiz, Mark,Zoë Ng,why,"3,5","Good; but, short"\r\n,,\r\n,partners,a,,b; c; d\r\n',
        f'{HEADER.replace(",", ";")}\nquiz;mark;Zoë Ng;why;3,5;"Good; but, short"\n;partners;a;;"b; c; d";\n',
        f"{HEADER}\nquiz,mark,Zoë Ng,why,3.5,Good; but| short\n,partners,a,,b; c; d,\n".replace(",", "\t")
        .replace("|", ",")
        .encode("utf-16"),
        f'{HEADER},mine\n,,,,,Week 1,\nquiz,mark,Zoë Ng,why,3.5,"Good; but, short",x\n,partners,a,,b; c; d,,\n'.encode(
            "cp1252"
        ),
    ],
)
def test_a_sheet_however_it_was_saved(tmp_path, content):
    found = [
        (d.kind, d.student, d.value, d.reason, d.fault) for d in parse.read_sheet(save(tmp_path / "d.csv", content))
    ]
    assert found == [("mark", "Zoë Ng", 3.5, "Good; but, short", ""), ("partners", "a", "b; c; d", "", "")]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_sheet_with_no_rows(tmp_path, delimiter):
    assert parse.read_sheet(save(tmp_path / "d.csv", HEADER.replace(",", delimiter))) == []
