"""The edition for learning alone has the model answers, and a class's hand-out has none of it."""

import json
import re
import shutil
from collections import Counter

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from helpers.checks import alone, questions
from simgames.exercise.alone import for_learning_alone
from simgames.exercise.labels import has_tag, is_test, is_written
from simgames.publish.site import building
from tests.support.samples import COURSE, EXERCISES, exercise, save, simgames
from tests.support.teaching import add_poker, edit, lesson, unzipped
from tests.tools.wrong_answers import run_cell

RIGHT = "def deal_out(deck): return deck[::2], deck[1::2]"
WRONG_ONLY_IN_SECRET = "def deal_out(deck): return (deck[::2], deck[1::2]) if 12 not in deck else ([], deck)"


@pytest.fixture
def learner(monkeypatch):
    """Call it to answer a question in a copy of the course. It returns what is printed, and the folds below that."""
    folds = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: folds.append(bundle["text/markdown"]))
    monkeypatch.setattr(alone, "_failures", Counter())
    monkeypatch.setattr(questions, "_verdicts", {})

    def answer(folder, name, code, words):
        monkeypatch.chdir(folder / "exercises")
        cells = [cell for cell in nbformat.read(f"{name}.ipynb", 4).cells if cell.cell_type == "code"]
        folds.clear()
        check = next(cell.source for cell in cells if words in cell.source)
        return run_cell(f"from helpers import checks\n{code}\n{check}", {"__name__": "__main__"}), list(folds)

    return answer


@pytest.mark.parametrize("name", EXERCISES)
def test_the_repository_has_each_exercises_answers_samples_and_closing(name):
    assert (COURSE / f"learning_alone/{name}.json").read_bytes() == for_learning_alone(exercise(name))
    stored = json.loads(for_learning_alone(exercise(name)))
    cells = exercise(name).source.cells
    assert len(stored["checked"]) == sum(map(is_test, cells)) and stored["closing"].startswith("**")
    assert all(
        "```python" in one["explained"] and "Why it works" in one["explained"] for one in stored["checked"].values()
    )
    points = [cell.metadata.nbgrader.points for cell in cells if is_written(cell)]
    for text, out_of in zip(stored["samples"].values(), points, strict=True):
        marks = re.findall(r"\*\*A (weak|strong) answer \((\d+) of (\d+)\)", text)
        assert [(kind, int(most)) for kind, _, most in marks] == [("weak", out_of), ("strong", out_of)]
    assert "For markers" not in json.dumps(stored) and sum(has_tag(cell, "closing") for cell in cells) == 1


def test_a_pass_brings_a_second_round_and_then_the_model_answer(learner):
    printed, [fold] = learner(COURSE, "war", RIGHT, '"deal_out", points')
    assert "✓ deal_out" in printed and "4 of 4 hidden checks" in printed
    assert fold.startswith("<details open>") and "deck[0::2]" in fold and "Why it works" in fold


def test_the_second_round_withholds_the_tick_and_a_third_failure_brings_an_offer(learner):
    tries = [learner(COURSE, "war", WRONG_ONLY_IN_SECRET, '"deal_out", points') for _ in range(3)]
    assert "✓" not in tries[0][0] and "✗ deal_out" in tries[0][0] and "deal_out([2, 12])" in tries[0][0]
    assert [len(folds) for _, folds in tries] == [0, 0, 1] and tries[2][1][0].startswith("<details><summary>Stuck?")


@pytest.mark.parametrize("name, count", [("war", 1), ("pig", 5), ("project", 8)])
def test_the_summary_offers_the_samples_and_the_closing_but_opens_none_early(learner, name, count):
    questions.results.clear()
    folds = learner(COURSE, name, "", "checks.summary(")[1]
    assert len(folds) == count and all(fold.startswith("<details><summary>") for fold in folds)


def test_a_class_gets_none_of_it_even_in_a_folder_that_had_it(tmp_path, learner):
    folder = tmp_path / "course"
    assert simgames("copy", folder, "--alone", "--through", "war", "--zip", tmp_path / "alone.zip") == 0
    assert [name for name in unzipped(tmp_path / "alone.zip") if "learning_alone/" in name] == [
        "learning_alone/war.json"
    ]
    assert learner(folder, "war", RIGHT, '"deal_out", points')[1]
    assert simgames("copy", folder, "--zip", tmp_path / "class.zip") == 0
    everything = b"".join(unzipped(tmp_path / "class.zip").values())
    assert not re.search(rb"Why it works\.|A weak answer|deal_out\(\[8\]\)|deck\[0::2\]", everything)
    printed, folds = learner(folder, "war", WRONG_ONLY_IN_SECRET, '"deal_out", points')
    assert printed.startswith("✓") and not folds + learner(folder, "pig", "", "checks.summary(")[1]


def test_the_gate_refuses_the_answers_and_a_learners_record_under_any_name(teaching, capsys):
    shutil.copy(COURSE / "learning_alone/war.json", teaching / "extra.json")
    save(teaching / "mine.json", '{"format": 1, "reviewed": {}}')
    for name, why in ("extra.json", "marker"), ("mine.json", "own records"):
        assert simgames("add", name) == 1
        assert why in capsys.readouterr().err
    assert not (teaching / "learning_alone").exists()


def test_an_instructors_own_exercise_keeps_its_notes_and_gets_its_second_round(teaching, tmp_path, learner):
    notes = {"why-it-works": "It counts the cards that are worth 10 or more.", "solution-only": "PRIVATE NOTE"}
    added = [nbformat.v4.new_markdown_cell(text, metadata={"tags": [tag]}) for tag, text in notes.items()]
    edit(add_poker(teaching), lambda cells: cells.__setitem__(slice(7, 7), added))
    assert simgames("copy", tmp_path / "alone", "--alone") == 0
    assert b"PRIVATE" not in (tmp_path / "alone/learning_alone/poker.json").read_bytes()
    assert b"It counts the cards" not in (tmp_path / "alone/exercises/poker.ipynb").read_bytes()
    wrong = "def high_cards(hand): return min(2, sum(card > 9 for card in hand))"
    assert "Expected  3\nGot       2" in learner(tmp_path / "alone", "poker", wrong, '"high_cards", points')[0]
    printed, [fold] = learner(tmp_path / "alone", "poker", wrong.replace("2", "9"), '"high_cards", points')
    assert "✓ high_cards" in printed and "It counts the cards" in fold


def test_the_rest_of_an_edition_for_learning_alone_passes_the_usual_gate(teaching, tmp_path, capsys):
    table = nbformat.v4.new_code_cell("### BEGIN SOLUTION\nexam = 1\n### END SOLUTION")
    edit(teaching / "01_war.ipynb", lambda cells: cells.append(table))
    assert simgames("copy", tmp_path / "alone", "--alone") == 1
    assert "something private" in capsys.readouterr().err and not (tmp_path / "alone").exists()


@pytest.mark.parametrize("options", [[], ["--alone"]])
def test_only_a_site_for_learning_alone_has_the_answers_and_its_book_never_does(tmp_path, monkeypatch, options):
    given = {}
    for builder in "build_book", "build_browser_edition":
        monkeypatch.setattr(building, builder, lambda files, *rest, builder=builder: given.update({builder: files}))
    assert simgames("site", tmp_path / "site", "--through", "war", *options) == 0
    places = given["build_book"], given["build_browser_edition"], unzipped(tmp_path / "site/course.zip")
    assert ["learning_alone/war.json" in files for files in places] == [False, bool(options), bool(options)]


def test_an_offer_that_was_saved_is_made_again_in_a_new_kernel(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(alone, "_show_fold", lambda title, text, is_open: shown.append(title))
    monkeypatch.setattr(alone, "_failures", Counter())
    monkeypatch.chdir(tmp_path)
    offer = new_output("display_data", {"text/plain": alone.OFFER})
    lesson(tmp_path / "war.ipynb", new_code_cell('@checks.question("deal_out", points=4)', outputs=[offer]))
    for name in "piles_after", "deal_out":
        alone.show_model(name, {"explained": "So."}, "✗", 0)
    assert shown == [alone.OFFER]
