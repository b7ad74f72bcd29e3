"""`release` refuses an exercise that would leak, mislead or not run, and names the cell."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.support.samples import simgames
from tests.support.teaching import lesson

IMPORTS = new_code_cell("from helpers import checks")
ANSWER = "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION"
VISIBLE = '@checks.question("double", points=4)\ndef _check(q):\n    q.expect("double(1)", 2)'
CHECK = VISIBLE + '\n    ### BEGIN HIDDEN TESTS\n    q.hidden("double(4)")\n    ### END HIDDEN TESTS'
MODEL = "BEGIN SOLUTION\nBecause.\nEND SOLUTION"


def code(*sources, tags=()):
    return [new_code_cell(source, metadata={"tags": list(tags)}) for source in sources]


def release(tmp_path, cells):
    lesson(tmp_path / "source/own/own.ipynb", IMPORTS, *cells)
    return simgames("release", "--source", tmp_path / "source")


FAULTS = {
    "Otter's marker": (code("def double(n):\n    return 2 * n  # SOLUTION", VISIBLE), "cell 2: `# SOLUTION` is not"),
    "no marker": (code("def double(n):\n    return 2 * n", VISIBLE), "cell 3: the check of double has points, but"),
    "small letters": (["## Why?", "Begin solution\nBecause.\nEnd solution"], "cell 3: `Begin solution` is not"),
    "both mistyped": (["## Why?", "BEGIN SOLUTON\nBecause.\nEND SOLUTON"], "cell 3: `BEGIN SOLUTON` is not"),
    "no answer": (["## Why? (3 points)", "Because.", "## Next"], "cell 2: nothing under the heading `Why? (3"),
    "marks": (["#### Why? [3 marks]", "Because."], "cell 2: nothing under the heading"),
    "two headings": (["## One (3 points)\n## Two (2 points)", MODEL], "cell 2: nothing under the heading `One"),
    "hidden markers": (code(ANSWER, CHECK.replace("BEGIN", "START").replace("TESTS", "TEST")), "cell 3: `### START"),
    "a case below": (code(ANSWER, CHECK + '\n    q.hidden("double(7)", 14)'), "cell 3: put each q.hidden"),
    "hidden=True": (code(ANSWER, CHECK + '\n    q.expect(\n"double(7)", 14, hidden=True)'), "cell 3: put each"),
    "a case that was tried": (code(ANSWER, CHECK, "double(4)  # 8?"), "cell 4: `double(4)` is a hidden case"),
    "after the end": (["## Why? (3 points)", MODEL + "\n\n1 for each reason"], "cell 3: students would get what"),
    "a rubric": (["## Why? (3 points)", MODEL, "**Rubric:** 1 for each reason"], "cell 4: students would get `**Rub"),
    "a key": ([*code(ANSWER, CHECK), "Answer: add the number to itself."], "cell 4: students would get `Answer"),
    "a second answer": (
        [*code(ANSWER, CHECK), "<!--\ndef double(n):\n    return 2 * n\n-->"],
        "model answer of own in cell",
    ),
    "a first try": (
        code(ANSWER, CHECK, "def first_try(n):\n    return n + n"),
        "own/own.ipynb has first_try in cell 4, which passes the check of double",
    ),
    "half a statement": (
        code("def double(n):\n    return (\n    ### BEGIN SOLUTION\n    2 * n\n    ### END SOLUTION\n    )", CHECK),
        "cell 2: without its marked lines it is not Python",
    ),
    "a name that only we have": (
        [*code("SIDES = 6", tags=["solution-only"]), *code(ANSWER, CHECK, "print(SIDES)")],
        "cell 5: in the students' version, even with your answers, NameError",
    ),
    "a check that needs its hidden lines": (
        code(ANSWER, CHECK.replace("    q.hidden", "    n = 3\n    q.hidden") + '\n    q.expect("double(n)", 6, n=n)'),
        "cell 3: in the students' version",
    ),
    "a coin": (
        code(ANSWER.replace("2 * n", "2 * n + (n > 1) * __import__('random').randint(0, 1)"), CHECK),
        "cell 3: the instructor's own solution fails the check of double with other random numbers",
    ),
}


@pytest.mark.parametrize("cells, said", FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named(tmp_path, capsys, cells, said):
    assert release(tmp_path, cells) == 1
    assert said in capsys.readouterr().err and not (tmp_path / "exercises").exists()


def test_what_only_looks_like_a_fault(tmp_path):
    rubric = new_markdown_cell("Rubric: 1 for each reason")
    rubric.metadata.tags = ["for-students"]
    cells = ["# Part A (7 points)", "## Double", "### A hint", *code(ANSWER, CHECK, "double(3)"), "## Why? (3 points)"]
    assert release(tmp_path, [*cells, rubric, f"Say why.\n{MODEL}", *code("1 / 0", tags=["raises-exception"])]) == 0


@pytest.mark.parametrize("version", [None, 1, 2, 4])
def test_nbgraders_old_labels_are_updated_and_a_newer_one_is_explained(tmp_path, capsys, version):
    answer, test = code(ANSWER, "assert double(2) == 4")
    label = {"locked": False} | ({"schema_version": version} if version else {})
    answer.metadata.nbgrader = {**label, "grade_id": "answer", "grade": False, "solution": True}
    test.metadata.nbgrader = {**label, "grade_id": "test", "grade": True, "solution": False, "points": 2}
    assert release(tmp_path, [answer, test]) == (version == 4)
    said = capsys.readouterr()
    assert "cell 2, has a label of nbgrader's version 4" in said.err if version == 4 else "2 points" in said.out
