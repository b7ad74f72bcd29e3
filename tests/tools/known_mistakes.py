"""Record what each foreseen mistake does: `python -m tests.tools.known_mistakes [LESSON or EXERCISE ...]`.

It reads tests/data/mistakes, writes helpers/checks/diagnosis/known, and names each entry that is not sound.
docs/authoring.md has the format.
"""

import json
import re
import sys
import tomllib
import warnings
from collections import Counter
from unittest.mock import patch

from helpers.checks import questions
from helpers.checks.diagnosis import behavior, counterexamples
from helpers.learner.notebooks import CHECK
from tests.support.lessons import names_made_in
from tests.support.samples import EXERCISES, ROOT, exercise
from tests.support.vocabulary import cells_of
from tests.tools.signposts import ROUTE
from tests.tools.wrong_answers import run_cell

FOLDER = ROOT / "tests/data/mistakes"
FOR_A_TASK = 200  # made-up inputs. A lesson's task is small, and each input adds to what students download.
NAMES_A_KIND = {"list": r"(?i)(returns?|build) (a|the) (new )?list", "tuple": r"\btuples?\b", "bool": r"`True`"}
NAMES = sorted(path.stem for path in FOLDER.glob("*.toml"))


def cells_of_stop(name):
    stop = next(stop for stop in ROUTE if stop.name == name)
    return exercise(name).released.cells if stop.is_exercise else cells_of(stop)


def check_of(name, question):
    """The notebook's names at a question, and its visible check. No other question has been answered."""
    cells = cells_of_stop(name)
    place = next(place for place, cell in enumerate(cells) if question in CHECK.findall(cell.source))
    if name not in EXERCISES:
        return names_made_in(cells[:place]), cells[place].source
    notebook = {"__name__": "__main__"}
    for cell in cells[:place]:
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("grade_id", "").startswith("given"):
            run_cell(cell.source, notebook)
    return notebook, cells[place].source


def try_answer(entry, code, notebook, check):
    """Whether it gets a tick, what it does on the probes, the digest of all that it does, and its `Question`."""
    question = entry.get("check", entry["name"])
    notebook = dict(notebook)
    with patch.object(questions, "_judge", wraps=questions._judge) as judge, warnings.catch_warnings(action="ignore"):
        with patch.multiple(questions.Question, _complaint=lambda q: "", _fault_beyond_the_examples=lambda q: ""):
            printed = run_cell(f"{entry.get('given', '')}\n{code}\n{check}", notebook)
        q = next(call.args[0] for call in judge.call_args_list if call.args[0].name == question)
        probed = q.run_aside(entry["probe"], behavior.outcomes_of_probes)
    return f"✓ {question}" in printed, probed, behavior.digest_of(q.examples, probed), q


def right_results(entry, q, most):
    """Only where the text settles every case, and the check allows no more than a rounding error."""
    if entry.get("left_open") or any(trial.judgment or trial.within > 1e-9 for trial in q.examples):
        return {}
    answer = q.notebook[entry["name"]]
    run = q._attempt(entry["probe"], {}, 60, 0, lambda evaluate: list(counterexamples.probed(evaluate, q.name, answer)))
    marks = dict.fromkeys(f"{tried.call_mark}={tried.result_mark}" for tried in run.value[:most])
    return {"right": " ".join(marks)} if marks else {}


def kinds_asked_for(name, question):
    """Those that the text above an answer's cell names."""
    cells = cells_of_stop(name)
    place = next(place for place, cell in enumerate(cells) if question in CHECK.findall(cell.source))
    text = next(cell.source for cell in reversed(cells[:place]) if cell.cell_type == "markdown")
    return [kind for kind, words in NAMES_A_KIND.items() if re.search(words, text)]


def about_the_right_answer(name, entry, q):
    most = counterexamples.INPUTS if name in EXERCISES else FOR_A_TASK
    kinds = kinds_asked_for(name, entry.get("check", entry["name"]))
    return {"examples": counterexamples.mark_of_examples(q.examples), "kinds": kinds} | right_results(entry, q, most)


def code_of(entry, mistake):
    code = mistake.get("code", entry["right"])
    changes = mistake.get("change", [])
    for old, new in zip(changes[::2], changes[1::2]):
        assert old in code, f"{entry['name']} does not have {old!r}"
        code = code.replace(old, new)
    return code


def entries_of(name):
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))["answer"]


def record(name, one_in=1):
    """What goes into the known mistakes' file, and whatever is wrong with the entries."""
    known, faults = {}, []
    for entry in entries_of(name):
        notebook, check = check_of(name, entry.get("check", entry["name"]))
        has_tick, right, _, q = try_answer(entry, entry["right"], notebook, check)
        if not has_tick or not right or right.count("an error") > len(right) / 3:
            faults.append(f"{entry['name']}: the right answer gets no tick, or its probe fails")
            continue
        hints = {}
        for mistake in entry["mistake"][::one_in]:
            has_tick, probed, digest, _ = try_answer(entry, code_of(entry, mistake), notebook, check)
            values = Counter(str(value) for value in probed or [] if value != "an error")
            for is_faulty, fault in [
                (has_tick, "gets a tick, so the check needs another visible case"),
                (
                    sum(a != b for a, b in zip(right, probed or [])) < 2,
                    "differs from the right answer on under 2 probes",
                ),
                (len(values) < 2, "always gives one value or an error, as many other mistakes would"),
                (hints.setdefault(digest, mistake["hint"]) != mistake["hint"], f"is the same as: {hints[digest]}"),
            ]:
                faults += [f"{entry['name']}: {mistake['hint']!r} {fault}"] if is_faulty else []
        known[entry["name"]] = {"probe": entry["probe"], "hints": hints}
        known[entry["name"]] |= about_the_right_answer(name, entry, q)
    return known, faults


if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        known, faults = record(name)
        text = json.dumps(known, indent=1, ensure_ascii=False) + "\n"
        (behavior.KNOWN / f"{name}.json").write_text(text, "utf-8")
        print(*faults, f"{name}: {len(faults)} faults", sep="\n")
