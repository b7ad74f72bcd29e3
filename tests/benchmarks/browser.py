"""Run each notebook in the browser edition, cell by cell. Print its wait, and any error or changed output.

The lessons have their folded answers typed in, and the exercises their solutions. Arguments: the notebooks' names
(default: all), and `plots` to fetch Pyodide from its own site, with matplotlib. Without that, it needs
`python -m tests.tools.parts`, and each plot says that matplotlib is missing.
"""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path

import nbformat

from tests.benchmarks import timed
from tests.support import lab, lite
from tests.support.lessons import VARIES, folded_answer, in_any_python
from tests.support.samples import COURSE, simgames, worked
from tests.support.vocabulary import without_pauses
from tests.tools import parts
from tests.tools.signposts import ROUTE

EXECUTE = """async code => {
    const running = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code});
    const outputs = [];
    running.onIOPub = ({header, content}) => outputs.push({output_type: header.msg_type, ...content});
    await running.done;
    return outputs.filter(output => !output.output_type.startsWith('comm'));
}"""


def cells_with_answers(stop):
    if stop.is_exercise:
        return worked(stop.name).cells
    cells = without_pauses(nbformat.read(COURSE / stop.path, as_version=4).cells)
    for index, cell in enumerate(cells):
        if "your-turn" in cell.metadata.get("tags", []):
            cell.source = folded_answer(cells[index + 2])
    return cells


def fault_in(cell, outputs, stop, with_plots):
    tags, printed = set(cell.metadata.get("tags", [])), in_any_python(lite.text_of(outputs))
    if any(output["output_type"] == "error" for output in outputs):
        return f"an error: {printed}"
    if not with_plots and ("download matplotlib" in printed or re.search(r"checks\.(Plot|Histogram)", cell.source)):
        return ""
    if "@checks." in cell.source:
        return f"a right answer failed: {printed}" if "✗" in printed or "✓" not in printed else ""
    if with_plots and any("axis_labels" in o.get("metadata", {}).get("image/png", {}) for o in cell.outputs):
        return "" if any("image/png" in output.get("data", {}) for output in outputs) else "no plot"
    may_differ = stop.is_exercise or "your-turn" in tags or "checks.yours" in cell.source or VARIES.search(cell.source)
    is_same = lite.text_of(cell.outputs).split() == printed.rpartition("\r")[2].split() or "\r" in printed
    return "" if may_differ or is_same else f"it printed\n{printed}\nand not\n{lite.text_of(cell.outputs)}"


def run(page, address, stop, with_plots):
    start, _ = timed(lambda: lite.open_notebook(page, address, stop.path))
    waits, faults, has_missed_a_plot = [], [], False
    for index, cell in enumerate(cells_with_answers(stop)):
        if cell.cell_type == "code":
            seconds, outputs = timed(partial(page.evaluate, EXECUTE, cell.source))
            waits.append((seconds, index))
            has_missed_a_plot |= "no plot here" in lite.text_of(outputs)  # and so, perhaps, some random numbers
            fault = fault_in(cell, outputs, stop, with_plots)
            if fault and not (has_missed_a_plot and fault.startswith("it printed")):
                faults.append(f"    cell {index}: {fault[:600]}")
    slowest = ", ".join(f"{seconds:.0f} s (cell {index})" for seconds, index in sorted(waits)[:-3:-1])
    print(f"{stop.name:30} start {start:2.0f} s, all cells {sum(s for s, _ in waits):3.0f} s, slowest {slowest}")
    print(*faults, sep="\n", end="\n" * bool(faults), flush=True)
    return len(faults)


if __name__ == "__main__":
    with_plots = "plots" in sys.argv
    chosen = [stop for stop in ROUTE if stop.name in sys.argv] or ROUTE
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder, "site")
        assert simgames("site", site, *([] if with_plots else ["--pyodide", parts.PYODIDE])) == 0
        with lite.served(site) as address, lab.browser() as chromium:
            for stop in chosen:
                page = lite.new_page(chromium, offline=not with_plots)
                faults += run(page, address, stop, with_plots)
                page.context.close()
    sys.exit(bool(faults))
