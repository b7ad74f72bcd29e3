"""A stand-in for the kernel, for tests and benchmarks of what happens to marks once a notebook has been run.

It runs cells in this process, with no limits, and a question earns the share of its cases that pass.
"""

import json
from dataclasses import asdict
from types import SimpleNamespace

from helpers.checks.cases import CheckResult


class StandInKernel:
    """It takes the place of `simgames.runner.run_all.Child`."""

    def __init__(self, *unused):
        self.names = {"print": lambda *values: None}

    def ask(self, kind, content, seconds):
        reply = {}
        if kind == "count":
            reply = {"statements": 1}
        elif kind == "step" and "helpers" not in content[0]:
            exec(content[0], self.names)
        elif kind == "test":
            reply = {"error": "", "tampered": False, "results": self.results_of(content[0])}
        return json.dumps(reply)

    def results_of(self, source):
        results = []

        def question(name, points):
            def check(cases):
                passes = []

                def case(code, expected):
                    try:
                        passes.append(eval(code, self.names) == expected)
                    except (NotImplementedError, NameError):
                        passes.append(False)

                cases(SimpleNamespace(expect=case, hidden=case))
                results.append(asdict(CheckResult(name, points, sum(passes) / len(passes), "was checked")))

            return check

        exec(source, {"checks": SimpleNamespace(question=question)})
        return results

    def close(self):
        pass
