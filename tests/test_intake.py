"""Whose file is whose, and whether it can be read."""

import json
import zipfile

import pytest
from samples import save, solved

from helpers.classroom import intake
from helpers.classroom.files import Problem, csv_text

TEXT = json.dumps(solved("war", deal_out="# déjà\ndef deal_out(deck): ..."), indent=1, ensure_ascii=False)


def zipped(tmp_path, *names):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name in names:
            archive.writestr(name, TEXT)
    return intake.collect(tmp_path / "in.zip", "war")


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
    ],
)
def test_names(tmp_path, name, expected):
    [found] = zipped(tmp_path, name, "__MACOSX/._x.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb", ".DS_Store")
    assert (found.name, found.platform_id, found.late) == expected and found.notebook
    assert [path.name for path in tmp_path.iterdir()] == ["in.zip"]


def test_wrapper_folders_and_student_folders(tmp_path):
    assert [s.name for s in zipped(tmp_path, "all/ada.ipynb", "all/warren.ipynb", "all/notes.txt")] == ["ada", "warren"]
    assert [s.name for s in zipped(tmp_path, "all/ada/x.ipynb", "all/bo/y/x.ipynb")] == ["ada", "bo"]
    assert [s.name for s in zipped(tmp_path, "all/ada.ipynb")] == ["ada"]


def test_namesakes_stay_apart(tmp_path):
    found = zipped(tmp_path, "li_1_7_war.ipynb", "li_2_8_war.ipynb", "李.ipynb", "王.ipynb")
    assert sorted(intake.labels(found).values()) == ["li (1)", "li (2)", "李", "王"]


def test_two_files_or_none(tmp_path):
    found = zipped(tmp_path, "a_1_7_war.ipynb", "a_1_8_war-1.ipynb", "b_2_9_war.pdf", "c_3_1_war.ipynb", "c_3_2_x.pdf")
    assert [s.problem.split(":")[0] for s in found] == ["2 files from one student", "no notebook among", ""]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_encodings_and_line_ends(tmp_path, encoding):
    save(tmp_path / "a.ipynb", TEXT)
    save(tmp_path / "b.ipynb", TEXT.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(encoding, "replace"))
    clean, other = (
        [c.source for c in s.notebook.cells if c.cell_type == "code"] for s in intake.collect(tmp_path, "war")
    )
    assert clean == other


@pytest.mark.parametrize(
    "content, words",
    [
        (TEXT[:500], "not valid JSON"),
        ("", "empty"),
        ("[1]", "cells are missing"),
        ('{"cells": [3]}', "damaged"),
        ("[" * 100_000, "not valid JSON"),
        (json.dumps({"cells": [{"cell_type": "code"}] * 2001}), "too large"),
    ],
    ids=range(6),
)
def test_unreadable_files_name_their_cause(tmp_path, content, words):
    assert words in intake.collect(save(tmp_path / "a.ipynb", content), "war")[0].problem


def test_a_zip_bomb_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", bytes(intake.MOST_BYTES + 1))
    assert "the limit is 50 MB" in intake.collect(tmp_path / "in.zip", "war")[0].problem


def test_nothing_to_grade(tmp_path):
    for path, words in (
        (tmp_path, "no notebook"),
        (tmp_path / "x", "not exist"),
        (save(tmp_path / "a.zip", "?"), "readable zip"),
    ):
        with pytest.raises(Problem, match=words):
            intake.collect(path, "war")


def test_formulas_stay_text():
    assert csv_text([["=1+1", "@a", "-a", " +x", -1.5, "-", None]]) == "'=1+1,'@a,'-a,' +x,-1.5,-,\r\n"
