"""A penalty is taken only when we know that the work was late, and what the platform says is believed."""

from datetime import UTC, datetime, timedelta

import pytest

from simgames.dates import read_time
from simgames.files import Problem
from tests.support.samples import save
from tests.support.small_course import BO, worksheet

RULES = ",penalty,,,10% a day,", "quiz,deadline,,,Mon 5 Oct 2026 23:59,"
ON_MOODLE = "Ana Quill_11_assignsubmission_file/quiz.ipynb"
FRIDAY = "Friday, 9 October 2026, 9:00 PM"


def on_moodle(course, time, *rows, status="Submitted for grading"):
    save(course.roster, worksheet((11, "Ana Quill", time, status)))
    course.hand_in(ON_MOODLE)
    course.decide(*rows)
    return course.grade()["Ana Quill"]


@pytest.mark.parametrize(
    "text",
    [
        "Fri 9 Oct 2026 9.00pm",
        "Fri 9 Oct 2026 21.00",
        "vendredi 9 octobre 2026, 21:00",
        "Freitag, 9. Oktober 2026, 21:00",
        "viernes, 9 de octubre de 2026, 21:00",
        "piątek, 9 października 2026, 21:00",
        "2026年10月9日 星期五 21:00",
        "2026-10-09T21:00:59",
    ],
)
def test_a_time_in_any_language(text):
    assert read_time(text) == datetime(2026, 10, 9, 21, 0)


def test_an_offset_from_utc_is_kept():
    assert read_time("Mon 5 Oct 2026 23:59 -0400") - read_time("2026-10-06T01:30:00Z") == timedelta(minutes=149)
    assert read_time("2026-10-06T01:30:00Z").utcoffset() == UTC.utcoffset(None)


@pytest.mark.parametrize(
    "text",
    [
        "5 Oct 2026 23:59 or so",
        "5 Oct 2026 17",
        "5 Oct 2026 23:59 IST",
        "5 Oct 2026 midnight",
        "2026-10-05 00:00:00",
        "mardi 5 octobre 2026",
    ],
)
def test_a_time_is_never_half_read(text):
    with pytest.raises(Problem, match="Write it as|wrong day"):
        read_time(text)


@pytest.mark.parametrize(
    "time, status, extra, score",
    [
        ("vendredi 9 octobre 2026, 21:00", "Remis pour évaluation", "", "6"),
        ("Monday, 5 October 2026, 9:00 PM", "Submitted", ",extension,Ana Quill,,Mon 28 Sep 2026,", "10"),
        (FRIDAY, "Submitted", ",extension,Ana Quill,,Mon 28 Sep 2026,", "6"),
        (FRIDAY, "Submitted for grading - Extension granted until: Friday, 9 October 2026, 11:59 PM", "", "10"),
        (FRIDAY, "Abgegeben - 21 Stunden zu spät - Verlängert bis: Donnerstag, 8. Oktober 2026, 23:59 - ", "", "9"),
    ],
)
def test_moodles_times_and_extensions(small_course, time, status, extra, score):
    assert on_moodle(small_course, time, *RULES, extra, status=status) == (score, "ok")


def test_moodles_own_due_date_for_one_student(small_course):
    dates = '-,"Thursday, 8 October 2026, 11:59 PM",'
    text = worksheet((11, "Ana Quill", FRIDAY, "S")).replace("Status,", "Status,From,Due date,Cut-off date,")
    save(small_course.roster, text.replace('"S",', f"Submitted,{dates},"))
    small_course.hand_in(ON_MOODLE)
    small_course.decide(*RULES)
    assert small_course.grade()["Ana Quill"] == ("9", "ok")


@pytest.mark.parametrize(
    "time, status, rows, cause",
    [
        ("9.10.2026, 21:00", "Submitted", RULES, "could mean more than one day"),
        (FRIDAY, "Submitted - Extension granted until 9 October", RULES, "not a date with its year"),
        (FRIDAY, "Submitted", [RULES[0], "quiz,deadline,,,5 Oct 2026 23:59 -0400,"], "time zone"),
        (FRIDAY, "Submitted for grading - 3 days 21 hours late", RULES[:1], "Moodle says that it was late"),
    ],
)
def test_a_mark_is_held_back_when_a_time_is_not_known(small_course, time, status, rows, cause):
    assert cause in on_moodle(small_course, time, *rows, status=status)[1] and small_course.imported() == {}


def test_a_time_that_no_mark_depends_on_need_not_be_read(small_course):
    assert on_moodle(small_course, "9.10.2026, 21:00", RULES[1]) == ("10", "ok")


def test_a_replacement_never_gets_the_time_of_the_file_that_it_replaces(small_course):
    course = small_course
    assert on_moodle(course, "Monday, 5 October 2026, 9:00 PM", *RULES) == ("10", "ok")
    course.hand_in(ON_MOODLE, triple="x * 3")
    assert "which the worksheet does not show" in course.grade()["Ana Quill"][1]
    save(course.roster, worksheet((11, "Ana Quill", FRIDAY)))
    assert course.grade()["Ana Quill"] == ("6", "ok")
    save(course.roster, worksheet((11, "Ana Quill", "Saturday, 10 October 2026, 9:00 PM")))
    assert "shows a later submission" in course.grade()["Ana Quill"][1]


def test_canvas_does_not_say_which_deadline_it_means(small_course):
    small_course.hand_in(BO)
    small_course.decide(",penalty,,,10%,", "quiz,deadline,,,31 Dec 2026,")
    assert "by its own due date" in small_course.grade()["Vance, Bo"][1] and small_course.imported() == {}


def test_a_time_is_about_one_submission(small_course):
    course = small_course
    course.hand_in(BO, triple="0")
    course.decide(RULES[0], "quiz,handed in,bvance,,1 day late,")
    assert course.grade()["Vance, Bo"] == ("5", "ok")
    course.hand_in("vancebo_LATE_502_9099_quiz.ipynb", batch="later")
    assert "has changed since decisions.csv, row 3" in course.grade(path=course.root / "in/later")["Vance, Bo"][1]
    assert course.imported() == {}
    course.decide(RULES[0], "quiz,handed in,bvance,,7 days late,")
    assert course.grade()["Vance, Bo"] == ("3", "ok")


def test_files_without_times_are_settled_by_one_row_that_covers_no_later_file(small_course):
    course = small_course
    course.hand_in("aquill.ipynb")
    course.decide(*RULES)
    assert "says when it came" in course.grade()["Quill, Ana"][1] and course.imported() == {}
    course.decide(*RULES, "quiz,handed in,everybody,,on time,")
    course.grade()
    course.hand_in("bvance.ipynb")
    course.grade()
    assert course.imported() == {"501": "10"}


@pytest.mark.parametrize("order", ["old new", "new old", "old new old"])
@pytest.mark.parametrize("has_resubmitted", [True, False])
def test_an_older_download_never_undoes_an_extension_on_canvas(small_course, order, has_resubmitted):
    """The zips have the same dates, so only another student's newer upload can show which is newer."""
    course = small_course
    course.decide(",penalty,,,10%,")
    names = {"old": [BO, "quillana_501_9003_quiz.ipynb"]}
    names["new"] = [BO.replace("LATE_", ""), f"quillana_501_{9003 + has_resubmitted}_quiz.ipynb"]
    for which in order.split():
        status = course.grade(path=course.download(dict.fromkeys(names[which], course.notebook())))["Vance, Bo"][1]
    if order == "new old" and not has_resubmitted:
        assert status == "check: Canvas says in one download that it was late, and in another that it was not"
        assert "502" not in course.imported()
    else:
        assert (course.imported()["502"], status) == ("10", "ok")
