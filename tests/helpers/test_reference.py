"""docs/reference.md, held to the package's names and signatures."""

import importlib
import inspect
import re

import pytest

from helpers import blackjack, qwixx, war
from tests.support import pinning
from tests.support.samples import ROOT

SECTIONS = dict(
    re.findall(r"^## `(.*?)`\n(.*?)(?=^## |\Z)", (ROOT / "docs/reference.md").read_text("utf-8"), re.S | re.M)
)
packages = pytest.mark.parametrize("package", pinning.PACKAGES)


def rows(package):
    lines = [line for line in SECTIONS[package].splitlines() if line.startswith("| `")]
    return [[cell.strip() for cell in line.strip("|").split(" |")] for line in lines]


def shape(function):
    parameters = inspect.signature(function).parameters.values()
    return [(p.name, p.kind, p.default) for p in parameters if p.name != "self"]


@packages
def test_each_signature_is_the_real_one(package):
    names = {**vars(war), **vars(blackjack), **vars(qwixx), **vars(importlib.import_module(package))}
    calls = [call for row in rows(package) for call in re.findall(r"`([\w.]+)\((.*?)\)`", row[0])]
    assert calls
    for name, arguments in calls:
        if name != "Rules":  # which heads a column
            assert shape(eval(f"lambda {arguments}: None", names)) == shape(eval(name, names)), name


@packages
def test_each_public_name_is_there_and_each_function_has_its_signature(package):
    module = importlib.import_module(package)
    for name in module.__all__:
        start = f"`{name}\\(" if inspect.isfunction(getattr(module, name)) else rf"`{name}\b"
        assert re.search(start, SECTIONS[package]), name


@packages
def test_no_row_is_without_a_description(package):
    assert [row[0] for row in rows(package) if not row[-1]] == []


@pytest.mark.parametrize("package", pinning.PACKAGES[:3])
def test_each_attribute_exists(package):
    members = {name.rpartition(".")[2] for name in pinning.public_names() if name.startswith(package)}
    members |= {"turn", "move", "game"}  # which the errors set on themselves
    assert set(re.findall(r"`\.(\w+)`", SECTIONS[package])) <= members


def test_the_table_of_rules_has_the_real_values():
    table = [row for row in rows("helpers.blackjack") if len(row) == 4 and row[0] != "`Rules` field"]
    listed = {name: [eval(v.strip("`")) for v in row[1:3]] for row in table for name in re.findall(r"\w+", row[0])}
    assert listed == {name: [value, getattr(blackjack.CASINO, name)] for name, value in vars(blackjack.Rules()).items()}
