"""Whose mark is whose, and how it is written for each platform. No notebook is run here."""

import csv
import io
import zipfile

import pytest

from simgames.files import Problem
from simgames.grading.final_marks import matcher_of
from simgames.grading.folder import GradedFolder
from simgames.grading.submissions import read_download
from simgames.grading.works import History, find_works
from simgames.intake.downloads import collect
from simgames.platforms.mark_column import MarkColumn, filled_in
from simgames.platforms.roster import Roster
from simgames.platforms.students import same_people
from simgames.platforms.typed_marks import Export, Offer, on_platform
from tests.support.samples import exercise, save

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (76),Exercise 1: War (77),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,20.00,10.00,(read only)
"Quill, Ana",501,S501,aquill,A,- extra time,17,,
"Østby, Zoë",502,S502,zostby,A,+44 20 7946 0958,EX,,
"Marsh, Oli",3,S3,omarsh,A,,,,
"Student, Test",99,,x,A,,,,
"""
MOODLE = """Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Ana Quill,a@example.org,Submitted,Red,,80.00,Yes,"Monday, 5 October 2026, 2:03 PM",-,
Participant 12,Zoë Østby,z@example.org,Submitted,Red,,80.00,Yes,-,-,Old comment
Participant 13,Oli Marsh,o@example.org,No submission,Blue,,80.00,Yes,-,-,
"""
POLISH = """Identyfikator,Imię i nazwisko,E-mail,Stan,Ocena,Maksymalna ocena,Można zmienić,Zmiana (praca),Zmiana (ocena)
Uczestnik11,Ana Quill,a@example.org,Przesłane,,"15,00",Tak,-,-
Uczestnik12,Zoë Østby,z@example.org,Przesłane,,"15,00",Tak,-,-
"""
BLIND = """Identifier,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade)
Participant 11,Submitted,,80.00,Yes,-,-
Participant 12,No submission,,80.00,Yes,-,-
"""
BLACKBOARD = """Last Name,First Name,Username,Last Access,Availability,War [Total Pts: 10 Score] |123456
Quill,Ana,aquill,2026-10-05 14:03:22,Yes,Needs Grading
Marsh,Oli,omarsh,,Yes,
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,War Points Grade <Numeric MaxPoints:10>,\
End-of-Line Indicator
#S501,#aquill,Quill,Ana,,#
#S3,#omarsh,Marsh,Oli,,#
"""
PLAIN = "ID,First name,Last name,Login\n1,Ana,Quill,aquill\n2,Zoë,Østby,zostby\n3,Oli,Marsh,omarsh\n"
NAMESAKES = "Name,Student number\nAna Quill,70501\nAna Quill,70502\n"


def roster_of(tmp_path, content):
    return Roster(save(tmp_path / "roster.csv", content))


def whose(tmp_path, content, *paths):
    """For each hand-in, the names on the roster that get its mark. A question mark says that it is flagged."""
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for path in paths:
            archive.writestr(path, path)
    folder = GradedFolder(tmp_path / "out", "war")
    folder.keep_roster(roster_of(tmp_path, content))
    matcher = matcher_of(folder)
    files = collect(tmp_path / "in.zip", exercise("war"), is_student=matcher.called)
    folder.take_in(read_download(tmp_path / "in.zip", "in.zip", files, {}, exercise("war"), tmp_path / "scratch"))
    found = {work.submission.path: work for work in find_works(History(folder), matcher, {})}
    return [
        " & ".join(sorted(student.name for student in found[path].match.students)) + ("?" if found[path].flags else "")
        for path in paths
    ]


@pytest.mark.parametrize(
    "roster, expected",
    [
        (CANVAS, {"quillana_501_9001_war.ipynb": "Quill, Ana", "østbyzoë_LATE_502_9002_w.ipynb": "Østby, Zoë"}),
        (CANVAS, {"quillana_777_9001_war.ipynb": "?"}),  # a namesake in another section
        (CANVAS, {"quillana_502_9001_war.ipynb": "?"}),
        (CANVAS, {"team_3_501_9001_war.ipynb": "Quill, Ana?", "team_3_777_9002_war.ipynb": "?"}),
        (CANVAS, {"anon_a7Kq2_501_war.ipynb": "?"}),
        (
            CANVAS.replace("Notes", "Group").replace("- extra time", "Red").replace("+44 20 7946 0958", "Red"),
            {"red_501_9001_war.ipynb": "Quill, Ana & Østby, Zoë"},
        ),
        (CANVAS, {"Ana Quill_3_assignsubmission_file/war.ipynb": "Quill, Ana"}),  # Moodle's 3 is not Canvas's
        (MOODLE, {"Ana Quill_11_assignsubmission_file/war.ipynb": "Ana Quill"}),
        (MOODLE, {"Ana Quill_12_assignsubmission_file/war.ipynb": "?"}),
        (
            MOODLE,
            {
                "Red_13_assignsubmission_file/w.ipynb": "Ana Quill & Zoë Østby",
                "Blue_11_assignsubmission_file/w.ipynb": "Oli Marsh",
            },
        ),
        (MOODLE, {"Green_11_assignsubmission_file/war.ipynb": "?"}),
        (MOODLE, {"Red-Ana Quill_11_assignsubmission_file_/war.ipynb": "Ana Quill"}),
        (MOODLE, {"Participant_12_assignsubmission_file/war.ipynb": "Zoë Østby"}),
        (
            POLISH,
            {
                "Uczestnik_11_assignsubmission_file/w.ipynb": "Ana Quill",
                "Zoë Østby_12_assignsubmission_file_w.ipynb": "Zoë Østby",
            },
        ),
        (BLIND, {"Participant_11_assignsubmission_file/war.ipynb": "Participant 11"}),
        (BLIND, {"Red_11_assignsubmission_file/war.ipynb": "?"}),
        (
            PLAIN,
            {
                "Ana Quill_2_assignsubmission_file/w.ipynb": "Ana Quill",
                "Zoë Østby_1_assignsubmission_file/w.ipynb": "Zoë Østby",
            },
        ),
        (PLAIN, {"Red_2_assignsubmission_file/war.ipynb": "?"}),
        (
            BLACKBOARD,
            {
                "Week_3_aquill_attempt_2026-10-05-14-03-22_w.ipynb": "Quill Ana",
                "Week_3_oli_attempt_2026-10-05-14-03-22_w.ipynb": "?",
            },
        ),
        (BRIGHTSPACE, {"4-7 - Ana Quill - Oct 5, 2026 203 PM/w.ipynb": "Quill Ana"}),
        (PLAIN, {"W/Quill_Ana_aquill_4711/w.ipynb": "Ana Quill", "W/Oestby_Zoe_zostby_2/w.ipynb": "Zoë Østby"}),
        (PLAIN, {"W/Team 1/Quill_Ana_aquill_4711/w.ipynb": "Ana Quill?", "W/Team 2/Marsh_Oli_aquill_3/w.ipynb": "?"}),
        (PLAIN, {"all/war-aquill/exercises/war.ipynb": "Ana Quill", "all/war-aquill-b/exercises/war.ipynb": "?"}),
        (
            PLAIN,
            {
                "Oli Marsh - war (1).ipynb": "Oli Marsh",
                "war(1).ipynb": "?",
                "war 2.ipynb": "?",
                "ana.ipynb": "Ana Quill",
            },
        ),
        (PLAIN, {"Ana Marsh.ipynb": "?", "Ana Quill Smith.ipynb": "?", "Ana Quill and Oli Marsh.ipynb": "?"}),
        (PLAIN, {"aquill.ipynb": "?", "Ana Quill.ipynb": "?", "omarsh.ipynb": "Oli Marsh"}),
        (PLAIN, {"aquill/omarsh.ipynb": "?", "zostby/war.ipynb": "Zoë Østby"}),
        (PLAIN, {"oli/stranger.ipynb": "?"}),
        (PLAIN, {"A/aquill.ipynb": "Ana Quill", "A/zostby.ipynb": "Zoë Østby", "B/omarsh.ipynb": "Oli Marsh"}),
        (NAMESAKES.replace("705", "7005"), {"700501_file1_submission1.ipynb": "Ana Quill"}),
        (PLAIN, {"aquill+omarsh/war.ipynb": "Ana Quill & Oli Marsh", "zostby+nobody/war.ipynb": "?"}),
        (NAMESAKES, {"Ana Quill.ipynb": "?", "Ana Quill 70502.ipynb": "Ana Quill"}),
    ],
)
def test_a_mark_goes_only_where_the_evidence_agrees(tmp_path, roster, expected):
    assert dict(zip(expected, whose(tmp_path, roster, *expected))) == expected


def filled(tmp_path, content, cell=None):
    """The roster, with 30 of 40 for its first student."""
    column = MarkColumn(roster_of(tmp_path, content), "war", 40)
    first = column.roster.students[0]
    return filled_in(column.roster, {column: {first: column.cell_for(first, 30) if cell is None else cell}})


@pytest.mark.parametrize(
    "roster, lines",
    [
        (
            CANVAS,
            [
                "Student,ID,SIS User ID,SIS Login ID,Section,Exercise 1: War (77)",
                "    Points Possible,,,,,10.00",
                '"Quill, Ana",501,S501,aquill,A,7.5',
            ],
        ),
        (
            CANVAS.replace("Exercise 1: War", "Cold War essay"),
            [
                "Student,ID,SIS User ID,SIS Login ID,Section,war",
                "    Points Possible,,,,,40",
                '"Quill, Ana",501,S501,aquill,A,30',
            ],
        ),
        (
            MOODLE,
            [
                "Identifier,Full name,Email address,Grade,Last modified (grade)",
                "Participant 11,Ana Quill,a@example.org,60,-",
            ],
        ),
        (
            POLISH,
            [
                "Identyfikator,Imię i nazwisko,E-mail,Ocena,Zmiana (ocena)",
                'Uczestnik11,Ana Quill,a@example.org,"11,25",-',
            ],
        ),
        (
            BLACKBOARD,
            ['"Last Name","First Name","Username","War [Total Pts: 10 Score] |123456"', '"Quill","Ana","aquill","7.5"'],
        ),
        (
            BRIGHTSPACE,
            [
                "OrgDefinedId,Username,War Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator",
                "#S501,#aquill,7.5,#",
            ],
        ),
        (
            BRIGHTSPACE.replace("War", "Quiz"),
            ["OrgDefinedId,Username,war Points Grade,End-of-Line Indicator", "#S501,#aquill,30,#"],
        ),
        (
            'Bestwertung,Bewertung,Vollständiger Name,ID\n"20,00",,Bo Ng,Teilnehmer/in7\n',
            ["Bewertung,Vollständiger Name,ID", "15,Bo Ng,Teilnehmer/in7"],
        ),
        ("Name,Qwixx Tournament,Paid\nBo Ng,3,yes\n", ["Name,war", "Bo Ng,30"]),
    ],
    ids=range(9),
)
def test_the_file_to_import_holds_who_it_is_and_our_mark(tmp_path, roster, lines):
    assert filled(tmp_path, roster).to_import.splitlines() == lines


def test_the_whole_roster_comes_back_with_one_cell_changed(tmp_path):
    assert filled(tmp_path, CANVAS).whole.splitlines() == CANVAS.replace("17,,", "17,7.5,").splitlines()


NAMES = "First name,Last name,Section\nSean,O’Brien,A – B\nJosé,Žák,A – C\n"


@pytest.mark.parametrize(
    "content",
    [
        NAMES.encode("utf-8-sig"),
        NAMES.encode("cp1252"),
        NAMES.replace(",", "\t").encode("utf-16"),
        NAMES.replace("\n", "\r").encode(),
        ("sep=;\r\n" + NAMES.replace(",", ";")).encode(),
        ("Student list,\n\n" + NAMES + ",\n").encode(),
    ],
    ids=range(6),
)
def test_every_cell_survives_however_the_file_was_saved(tmp_path, content):
    text = filled(tmp_path, content).whole.lstrip("\ufeff")
    rows = list(csv.reader(io.StringIO(text), delimiter=roster_of(tmp_path, content).table.delimiter))
    assert ["Sean", "O’Brien", "A – B", "30"] in rows and ["José", "Žák", "A – C", ""] in rows


@pytest.mark.parametrize("content", ["Name\nAna Quill\nBo Ng\n", "Email\nana.quill@example.org\nb@example.org\n"])
def test_a_roster_of_one_column(tmp_path, content):
    assert whose(tmp_path, content, "Ana Quill.ipynb") == [content.split("\n")[1]]


@pytest.mark.parametrize(
    "cell, offers, kind",
    [
        ("12", [], "typed"),
        ("12", [Offer(1, "12")], "ours"),
        ("12,00", [Offer(1, "12"), Offer(9, "20")], "ours"),  # the 20 came after the export
        ("12", [Offer(1, "12"), Offer(2, "20")], "conflict"),  # either the 20 was not imported, or it was undone
        ("12", [Offer(9, "12")], "conflict"),  # it was there before we gave it
        ("0", [Offer(1, "missing")], "conflict"),
        ("30", [], "ours"),
        ("Needs Grading", [], "ours"),
        ("ex", [], "excused"),
        ("N/A", [], "conflict"),
        ("see me", [], "conflict"),
    ],
)
def test_a_mark_typed_by_hand_stays_and_our_own_is_updated(tmp_path, cell, offers, kind):
    column = MarkColumn(roster_of(tmp_path, f'Name,war\nSample Été,"{cell}"\nBo Ng,\n'), "war", 40)
    assert on_platform(column, column.roster.students[0], "30", True, offers, Export(saved=5)).kind == kind


def test_an_earlier_mark_of_ours_can_be_taken_out(tmp_path):
    cleared = filled(tmp_path, "Name,war\nSample Été,12\n", cell="")
    assert cleared.whole.endswith("Sample Été,\r\n") and cleared.to_import == "Name,war\r\n"


def test_a_cell_is_left_alone_when_we_have_no_mark(tmp_path):
    roster = roster_of(tmp_path, BLACKBOARD)
    assert "Needs Grading" in filled_in(roster, {MarkColumn(roster, "war", 40): {}}).whole


@pytest.mark.parametrize(
    "header, before, after, is_the_same",
    [
        (
            "Name,Student ID,Email,Tutor email",
            "Ana Quill,40501,a@x.edu,t@x.edu",
            "Cy Ward,40777,c@x.edu,t@x.edu",
            False,
        ),
        ("Name,Coach email", "Ana Quill,t@x.edu", "Cy Ward,t@x.edu", False),
        ("Name,Student ID,Coach email", "Ana Quill,40501,t@x.edu", "Ana Ward,40777,t@x.edu", False),
        ("Name,ID", "Ana Quill,1", "Ana Ward,1", False),
        ("Name,ID", "Ana Quill,1", "Ana Quill,2", True),
        ("Name,ID", "Ana Quill,40501", "Ana Quill,40777", False),
        ("Name,ID", "Ana Quill,00501", "Ana Quill,501", True),
        ("Name,ID,Email", "Ana Quill,40501,aq@x.edu", "Ana Ward,40501,aw@x.edu", True),
        ("Name,ID,Email", "Ana Quill,40501,aq@x.edu", "Lee Ward,40501,aq@x.edu", True),
    ],
)
def test_rows_of_two_rosters_are_one_person_only_if_the_evidence_agrees(tmp_path, header, before, after, is_the_same):
    earlier, later = (roster_of(tmp_path, f"{header}\n{row}\n").students for row in (before, after))
    assert bool(same_people(later, earlier)) == is_the_same


@pytest.mark.parametrize("name", ["Björn Ek", "Zoë Østby", "Núñez"])
def test_a_small_roster_that_excel_saved_on_windows(tmp_path, name):
    roster = roster_of(tmp_path, f"Name,Email\nBo Vance,bv@x.edu\n{name},u1@x.edu\n".encode("cp1252"))
    assert roster.students[1].name == name


def test_canvas_columns_in_another_order(tmp_path):
    content = "ID,Student,war (7)\n,Points Possible,1.0E+01\n12,Été,\n13,Absent,\n,Total,\n"
    assert filled(tmp_path, content).whole.splitlines()[2] == "12,Été,7.5"


@pytest.mark.parametrize(
    "content, words",
    [
        ("a,b\n1,2", "no header"),
        (b"PK\3\4", "workbook"),
        ("Name,ID\nx,1\na,b,2", "quotes"),
        (CANVAS.replace("10.00", "#REF!"), "not a number"),
        (CANVAS.replace("Essay", "Lab 2: War"), "Choose one with --column"),
        (MOODLE.replace("Maximum grade", "Scale").replace("80.00", '"Fail\nPass"'), "only the words Fail, Pass"),
    ],
    ids=range(6),
)
def test_unusable_rosters(tmp_path, content, words):
    with pytest.raises(Problem, match=words):
        filled(tmp_path, content)
