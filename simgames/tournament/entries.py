"""Turn submissions into entries. Each notebook runs once, as in grading, and its strategy is packed for the seats."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from simgames.exercise.notebook import Exercise
from simgames.files import Problem
from simgames.intake.downloads import collect, labels
from simgames.intake.rebuild import rebuild
from simgames.runner.run_all import Allowed, Reply, run_all
from simgames.tournament.entry import Entry
from simgames.tournament.trials import against_opponents, fault_of, with_a_true_parcel

ENTRY_EXERCISE = "qwixx_3_strategy"


def _entry(name: str, packed: Reply, **about: str) -> Entry:
    entry = Entry(name, packed["code"], parcel=packed["parcel"], **about)
    return with_a_true_parcel(entry, packed["fingerprint"])


def prepare(exercise: Exercise, name: str, notebook: dict[str, Any], allowed: Allowed) -> dict[str, Any]:
    """A task: the entry that a notebook makes, and whether to try again on the next run."""
    try:
        rebuilt = rebuild(exercise, from_dict(notebook))
        run = run_all(rebuilt, allowed, lambda session, cell: session.ask("parcel", exercise.entry))
    except Problem as problem:
        return {"entry": asdict(Entry(name, problem=f"does not load: {problem}")), "try_again": True}
    packed = list(run.replies.values())[-1]
    doubts = [lost.cause for lost in run.lost if lost.kind in ("limit", "machine")]
    if "parcel" in packed:
        note = "; ".join([*rebuilt.guesses, *rebuilt.remarks.values()])
        doubt = f"a line above its check failed here: {doubts[0]}" if doubts else ""
        entry = _entry(name, packed, note=note, doubt=doubt)
    else:
        errors = [f"raised {lost.cause}" for lost in run.lost if lost.kind == "mistake"]
        cause = packed.get("stopped") or "; ".join([*doubts[:1], *errors[:1], packed["problem"]])
        entry = Entry(name, problem=f"does not load: {cause}")
    return {"entry": asdict(entry), "try_again": bool(doubts or "stopped" in packed)}


def read_notebooks(exercise: Exercise, path: Path, skip: Path | None = None) -> dict[str, NotebookNode | str]:
    """By name: each sender's newest submission, or else why it cannot be read."""
    senders = {}
    notebooks: dict[str, NotebookNode | str] = {}
    for submitted in collect(path, exercise, skip):
        senders[submitted.sender.id] = submitted.sender
        try:
            notebooks[submitted.sender.id] = notebook = submitted.notebook()
            for cell in notebook.cells:  # only errors matter here, and pictures are large
                cell.pop("attachments", None)
                if cell.cell_type == "code":
                    cell.outputs = [output for output in cell.outputs if output.output_type == "error"]
        except Problem as problem:
            notebooks[submitted.sender.id] = str(problem)
    return {name: notebooks[key] for key, name in labels(senders).items()}


@dataclass(frozen=True)
class Opponents:
    """Earlier entries, which each graded strategy plays for its feedback."""

    entries: Sequence[Entry]

    def __call__(self, packed: Reply) -> str:
        return against_opponents(_entry("your strategy", packed), self.entries)

    def __repr__(self) -> str:
        """Grading goes by this to see whether they have changed. A parcel's bytes differ from run to run."""
        return repr([(entry.name, entry.code) for entry in self.entries])


def read_opponents(exercise: Exercise, path: Path, allowed: Allowed) -> Opponents:
    if not exercise.entry:
        raise Problem(f"--opponents is for an exercise that yields a strategy, such as {ENTRY_EXERCISE}.")
    entries = []
    for name, notebook in read_notebooks(exercise, path).items():
        if isinstance(notebook, str):
            entry = Entry(name, problem=notebook)
        else:
            entry = Entry(**prepare(exercise, name, notebook, allowed)["entry"])
        if fault := fault_of(entry):
            print(f"The opponent {name} is left out: {fault}")
        else:
            entries.append(entry)
    return Opponents(entries)
