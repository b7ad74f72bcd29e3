"""Whose file is whose, and whether it can be read."""

import json
import zipfile

import nbformat
import pytest

from simgames.files import Problem
from simgames.intake import archives, downloads
from simgames.tables import csv_text
from tests.support.samples import exercise, save, solved

TEXT = json.dumps(solved("war", deal_out="# déjà\ndef deal_out(deck): ..."), indent=1, ensure_ascii=False)


def collect(path):
    return list(downloads.collect(path, exercise("war")))


def zipped(tmp_path, *names):
    """Each file holds the same notebook, but for one comment."""
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for number, name in enumerate(names):
            archive.writestr(name, TEXT.replace("déjà", str(number)))
    return collect(tmp_path / "in.zip")


def path_in_an_old_zip(tmp_path, name):
    """Such a zip does not say what encoding its names are in."""
    zipped(tmp_path, "#" * (len(name) - 6) + ".ipynb")
    data = (tmp_path / "in.zip").read_bytes().replace(b"#" * (len(name) - 6) + b".ipynb", name)
    return collect(save(tmp_path / "in.zip", data))[0].path


def names(found):
    return [hand_in.sender.name for hand_in in found]


@pytest.mark.parametrize(
    "name, expected",
    [
        ("ada.ipynb", ("ada", "", False)),
        ("ada.IPYNB.json", ("ada", "", False)),
        ("lastfirst_LATE_1234_56789_war-1.ipynb", ("lastfirst", "1234", True)),
        ("last--first_1234_56789_my_2_war.ipynb", ("last--first", "1234", False)),
        ("Full Name_123_assignsubmission_file/war.ipynb", ("Full Name", "123", False)),
        ("Course-War-7/Zoe\u0308 O'N_9_assignsubmission_file_/x.ipynb", ("Zoë O'N", "9", False)),
        ("Full Name_123_assignsubmission_file_war.ipynb", ("Full Name", "123", False)),
        ("ada\\war (1).ipynb", ("ada", "", False)),
        ("../../escape.ipynb", ("escape", "", False)),
        ("ada/war_10_14_final.ipynb", ("ada", "", False)),
        ("ada_2026_10_05_war.ipynb", ("ada_2026_10_05_war", "", False)),
        ("2fast_503_9003_war.ipynb", ("2fast", "503", False)),
        ("team_3_505_9005_war.ipynb", ("team_3", "505", False)),
        ("quillana_501_9001_2026_war.ipynb", ("quillana", "501", False)),
        ("LATE_anon_Zx41b_9002_war.ipynb", ("anon_Zx41b", "", True)),
        ("Default group_assignsubmission_file/war.ipynb", ("Default group", "", False)),
        ("War_a_quill_attempt_2026-10-05-14-03-22_war.ipynb", ("a_quill", "", False)),
        ("40501-7788 - Ana Quill - Oct 5, 2026 203 PM/war.ipynb", ("Ana Quill", "40501", False)),
        ("War/Abgaben/Team 12/Quill_Ana_aquill_4711/war.ipynb", ("Ana Quill", "4711", False)),
        ("submitted/aquill/war/war.ipynb", ("aquill", "", False)),
    ],
)
def test_names(tmp_path, name, expected):
    [found] = zipped(tmp_path, name, "__MACOSX/._x.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb", ".DS_Store")
    assert (found.sender.name, found.sender.number, found.sender.late) == expected and found.notebook()
    assert [path.name for path in tmp_path.iterdir()] == ["in.zip"]


@pytest.mark.parametrize("name", ["Zoë Østby_12/war.ipynb", "østbyzoë_502_9002_war-2.ipynb", "é.ipynb", "林.ipynb"])
def test_a_zips_names_may_be_unmarked_utf_8(tmp_path, name):
    assert path_in_an_old_zip(tmp_path, name.encode()) == name


def test_a_zips_names_may_be_in_the_encoding_of_dos(tmp_path):
    assert path_in_an_old_zip(tmp_path, "Zoë Müller.ipynb".encode("cp437")) == "Zoë Müller.ipynb"


def test_wrapper_folders_and_student_folders(tmp_path):
    assert names(zipped(tmp_path, "all/ada.ipynb", "all/warren.ipynb", "all/notes.txt")) == ["ada", "warren"]
    assert names(zipped(tmp_path, "all/ada/x.ipynb", "all/bo/y/x.ipynb")) == ["ada", "bo"]
    assert names(zipped(tmp_path, "all/ada.ipynb")) == ["ada"]
    assert names(zipped(tmp_path, "Intro_Python_Fall_12/ada.ipynb", "Intro_Python_Fall_12/bo.ipynb")) == ["ada", "bo"]


def test_namesakes_stay_apart(tmp_path):
    found = zipped(tmp_path, "li_1_7_war.ipynb", "li_2_8_war.ipynb", "李.ipynb", "王.ipynb")
    labels = downloads.labels({hand_in.sender.id: hand_in.sender for hand_in in found})
    assert sorted(labels.values()) == ["li (1)", "li (2)", "李", "王"]


def test_two_files_or_none(tmp_path):
    found = zipped(tmp_path, "a_1_7_war.ipynb", "a_1_8_war-1.ipynb", "b_2_9_war.pdf", "c_3_1_war.ipynb", "c_3_2_x.pdf")
    assert [s.problem.split(":")[0] for s in found] == ["2 files from one student", "no notebook among", ""]


def test_the_exercise_is_picked_out_of_a_whole_course(tmp_path):
    for name in "exercises/war.ipynb", "war copy.ipynb", "instructor/source/war/war.ipynb":
        save(tmp_path / "ada" / name, TEXT.replace("déjà", "solution") if "instructor" in name else TEXT)
    save(tmp_path / "ada/01_war.ipynb", solved("war"))
    save(tmp_path / "ada/my blackjack.ipynb", solved("blackjack"))
    [found] = collect(tmp_path)
    assert (found.sender.name, found.data) == ("ada", TEXT.encode())


def test_attempts_come_in_the_order_of_their_times(tmp_path):
    times = ["Oct 5, 2026 110 PM", "Oct 5, 2026 1159 AM", "Sep 30, 2026 900 PM"]
    found = zipped(tmp_path, *(f"7-8 - Ana Quill - {time}/war.ipynb" for time in times))
    assert [hand_in.sender.attempt[5:16] for hand_in in found] == ["09-30T21:00", "10-05T11:59", "10-05T13:10"]
    [unknown] = zipped(tmp_path, *(f"7-8 - Ana Quill - 0{day}.10.2026 14h03/war.ipynb" for day in (4, 5)))
    assert unknown.problem.startswith("2 files")


@pytest.mark.parametrize(
    "time",
    ["Oct 5, 2026 203 PM", "Oct 5, 2026 2_03 PM", "Oct 5, 2026 2:03 PM", "5 October, 2026 203 PM", "5 oct. 2026 14h03"],
)
def test_brightspace_writes_its_times_in_several_ways(tmp_path, time):
    [found] = zipped(tmp_path, f"7-8 - Ana Quill - {time}/war.ipynb")
    assert found.sender.attempt == "2026-10-05T14:03:00"


def test_a_notebook_is_known_without_its_ending(tmp_path):
    found = zipped(tmp_path, "700501_file1_submission1", "700502_file1_submission1")
    assert [file.notebook().metadata.simgames.exercise for file in found] == ["war", "war"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_encodings_and_line_ends(tmp_path, encoding):
    save(tmp_path / "a.ipynb", TEXT)
    save(tmp_path / "b.ipynb", TEXT.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(encoding, "replace"))
    clean, other = ([c.source for c in s.notebook().cells if c.cell_type == "code"] for s in collect(tmp_path))
    assert clean == other


@pytest.mark.parametrize(
    "content, words",
    [
        (TEXT[:500], "not valid JSON"),
        ("", "empty"),
        (TEXT.encode("cp1252", "replace"), "old encoding"),
        (nbformat.writes(solved("war"), 3), "format from before 2015"),
        (nbformat.writes(solved("war"), 2), "format from before 2015"),
        ("[1]", "cells are missing"),
        ('{"cells": [3]}', "damaged"),
        ("[" * 100_000, "not valid JSON"),
        (json.dumps({"cells": [{"cell_type": "code"}] * 2001}), "too large"),
        ('{"cells": [' + "[]," * 2_000_000 + "[]]}", "over 3,000,000 values"),
    ],
    ids=range(10),
)
def test_unreadable_files_name_their_cause(tmp_path, content, words):
    with pytest.raises(Problem, match=words):
        collect(save(tmp_path / "a.ipynb", content))[0].notebook()


def test_a_zip_bomb_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", bytes(archives.MAX_BYTES + 1))
    assert "the limit is 50 MB" in collect(tmp_path / "in.zip")[0].problem


def test_nothing_to_grade(tmp_path):
    for path, words in (
        (tmp_path, "no notebook"),
        (tmp_path / "x", "not exist"),
        (save(tmp_path / "a.zip", "?"), "readable zip"),
    ):
        with pytest.raises(Problem, match=words):
            collect(path)


def test_formulas_stay_text():
    assert csv_text([["=1+1", "@a", "-a", " +x", -1.5, "-", None]]) == "'=1+1,'@a,'-a,' +x,-1.5,-,\r\n"
