import pytest
from samples import save

from helpers.classroom.files import Problem
from helpers.classroom.intake import Submission
from helpers.classroom.roster import Roster

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Exercise 1: War (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Été, Sample",12,s1,sete,A,,
"Absent, Sample",13,s2,sabs,A,,
"Student, Test",99,,x,A,,
"""
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)
Participant 12,Sample Été,a@example.org,Submitted,,80.00,Yes,-
Participant 13,Sample Absent,b@example.org,No submission,,80.00,Yes,-
"""
PLAIN = "First name,Last name\nSample,Été\nSample,Absent\n"


def filled(tmp_path, content, name="etesample", platform_id="12", score=30.0, ours=()):
    roster = Roster(save(tmp_path / "roster.csv", content), "war")
    index = roster.match([Submission("id", name, platform_id)])["id"]
    note = roster.enter(index, score, 40, list(ours))
    assert ["Absent" in roster.name(row) for row in roster.unclaimed] == [True]
    return roster.text().lstrip("\ufeff").splitlines(), note


def test_canvas_gradebook(tmp_path):
    lines, _ = filled(tmp_path, CANVAS, name="another name")
    assert lines[3] == '"Été, Sample",12,s1,sete,A,7.5,' and lines[:3] == CANVAS.splitlines()[:3]


def test_moodle_worksheet(tmp_path):
    assert filled(tmp_path, MOODLE)[0][1] == "Participant 12,Sample Été,a@example.org,Submitted,60,80.00,Yes,-"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("\n", "\r").encode(),
        ("sep=;\r\n" + PLAIN.replace(",", ";")).encode(),
        ("Student list, autumn\n\n" + PLAIN + ",\n").replace("list, autumn", "list,").encode(),
        "Name\nSample Été\nSample Absent\n".encode(),
        b"Email\nete.sample@example.org\nAbsent@example.org\n",
    ],
    ids=range(8),
)
def test_spreadsheet_forms(tmp_path, content):
    assert sum(line.endswith("30") for line in filled(tmp_path, content)[0]) == 1


def test_a_mark_typed_by_hand_stays_and_our_own_is_updated(tmp_path):
    content = "Name,war\nSample Été,12\nSample Absent,\n"
    assert filled(tmp_path, content) == (content.splitlines(), "the roster already has the mark 12, which was kept")
    assert filled(tmp_path, content, ours=[12])[0][1] == "Sample Été,30"
    assert filled(tmp_path, content, score=None, ours=[12])[0][1] == "Sample Été,"


def test_canvas_columns_in_another_order(tmp_path):
    content = "ID,Student,war (7)\n,Points Possible,1.0E+01\n12,Été,\n13,Absent,\n,Total,\n"
    assert filled(tmp_path, content)[0][2] == "12,Été,7.5"
    with pytest.raises(Problem, match="not a number"):
        filled(tmp_path, content.replace("1.0E+01", "#REF!"))


def test_namesakes_are_not_guessed(tmp_path):
    roster = Roster(save(tmp_path / "r.csv", "Name,Section\nSample,A\nSample,B\n"), "war")
    assert roster.match([Submission("id", "sample")]) == {} and roster.unclaimed == []


@pytest.mark.parametrize(
    "content, words", [("a,b\n1,2", "no header"), (b"PK\3\4", "workbook"), ("Name,ID\nx,1\na,b,2", "quotes")]
)
def test_unusable_rosters(tmp_path, content, words):
    with pytest.raises(Problem, match=words):
        Roster(save(tmp_path / "r.csv", content), "war")
