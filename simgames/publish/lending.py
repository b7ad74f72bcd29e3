"""An exercise may give the answers to an earlier one, as stage 3 of the project gives stage 1's.

They go out only when `--through` reaches that exercise, since only then has the instructor said that it is time.
"""

from collections.abc import Collection

from simgames.publish.cells import is_code, notebook_bytes, read_json_notebook, source_of
from simgames.publish.contents import Course
from simgames.publish.gate.checking import Gate
from simgames.publish.needs import defined_in, used_in
from simgames.publish.selection import Selection

LEFT_OUT = "# This cell would give the answers to an earlier exercise, so this copy leaves them out."


def lends_answers(gate: Gate, exercise: str, code: str) -> set[str]:
    """The other exercises whose answers are in one of this exercise's cells."""
    answered = {secret.exercise for secret in gate.secrets_in(code) if secret.kind == "model answer"}
    return set() if exercise in answered else answered


def lend_or_leave_out(course: Course, selection: Selection, gate: Gate, reached: Collection[str]) -> None:
    """Tell the gate of the cells that may go, and empty the others. One that its exercise needs is left to the gate."""
    for place, name in enumerate(selection.names):
        if name not in course.sources:
            continue
        path = course.paths[name]
        notebook = read_json_notebook(path, selection.files[path])
        code = [cell for cell in notebook["cells"] if is_code(cell)]
        for cell in code:
            text = source_of(cell)
            answered = lends_answers(gate, name, text)
            if not answered:
                continue
            if name in reached and answered <= set(selection.names[:place]):
                gate.lent.add(text)
            elif not any(defined_in(text) & used_in(source_of(other)) for other in code if other is not cell):
                cell["source"] = LEFT_OUT
                selection.files[path] = notebook_bytes(notebook)
                print(f"{path} goes out without the answers to {', '.join(sorted(answered))}.", end=" ")
                print("They are put in only when --through reaches it.")
