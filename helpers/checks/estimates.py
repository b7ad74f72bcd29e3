"""Judge a random answer by statistics, so that it may draw its numbers in any way.

The case is run many times. A right answer centers on the truth, varies from run to run as much as it should, and gives
a margin that fits how much it varies. Each of the three is measured as a *surprise*: how many standard errors lie
between what we saw and what a right answer would show.

An answer passes as soon as nothing about it is surprising. Otherwise it gets more runs, and it fails only if, after all
of them, something is so surprising that luck cannot be the cause. docs/performance.md says how rare that luck is.
"""

import math
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from .judging import Evaluate, Judged, Judgment, Run
from .running import Attempt
from .time_limits import time_limit
from .values import brief, to_builtin

BATCHES = 4  # the most that an answer gets
UNSURPRISING = 1.5  # standard errors
BEYOND_LUCK = 5  # a right answer is this far out about once in two million tries
SPREAD_ALLOWANCE = 1.5  # right answers may vary this many times more or less, as one that pairs its dice does
MARGIN_ALLOWANCE = 1.12  # so that 2 will do for 1.96, and 0.5 for the SD of a close match
BATCHES_TO_MEASURE = 100  # the truth is then known ten times as closely as one batch can tell it
RUNS = 25


def _roughly(number: Any) -> str:
    """To two digits, as 660 and not as 6.6e+02."""
    return f"{float(f'{number:.2g}'):g}"


class Surprise(NamedTuple):
    size: float  # in standard errors
    fault: str  # what to tell the student, if it is beyond luck


def _ratio_surprise(ratio: float, allowance: float, runs: int) -> float:
    """For a ratio that should be 1, and in which one side is an SD that was measured from this many runs."""
    if ratio <= 0:
        return math.inf
    standard_error = 1 / math.sqrt(2 * (runs - 1))  # of the logarithm of a measured SD
    return max(0, abs(math.log(ratio)) - math.log(allowance)) / standard_error


def _is_a_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _run_batch(runs: int, seconds: float, evaluate: Evaluate) -> list[Any]:
    """NumPy's global generator has been seeded for this batch, so each run's own generator is new and repeatable."""
    first, *others = map(np.random.default_rng, np.random.randint(2**31, size=runs))
    with time_limit(seconds / 10):  # so that a loop which never ends is stopped soon
        results = [to_builtin(evaluate(rng=first))]
    return results + [to_builtin(evaluate(rng=rng)) for rng in others]


@dataclass(frozen=True)
class Estimate(Judged):
    """Expect a random number. The case's code may use `rng`, which is a new generator in each run.

    truth: what a right answer gives on average.
    sd: how much a right answer varies from one run of the case to the next, as a standard deviation.
    has_margin: the answer gives two numbers, its estimate and the margin of a 95% interval.
    runs: how many runs a right answer usually gets. With 25, an answer that is off by one `sd` is noticed.

    Leave out `truth` and `sd`, and the check measures your own solution, and tells you what to put there.
    """

    truth: float | None = None
    sd: float | None = None
    has_margin: bool = False
    runs: int = RUNS

    def __post_init__(self) -> None:
        if self.sd is not None and self.sd <= 0:
            raise ValueError("An Estimate's sd must be above 0. For a value that never varies, give just the value.")
        if self.runs < RUNS:
            raise ValueError(f"An Estimate needs at least {RUNS} runs, to tell how much an answer varies.")

    def __repr__(self) -> str:
        if self.truth is None or self.sd is None:
            return "a truth and an sd, in this case's checks.Estimate"
        if self.is_secret:
            return f"results near the true answer, which vary by about {_roughly(self.sd)} from run to run"
        words = self._described(self.truth, self.sd)
        return f"{words}, and a margin of about {_roughly(1.96 * self.sd)}" if self.has_margin else words

    def _described(self, mean: float, sd: float) -> str:
        decimals = max(0, 1 - math.floor(math.log10(self.sd or 1)))
        return f"results near {mean:.{decimals}f} that vary by about {sd:.{decimals}f} from run to run"

    def _has_the_right_form(self, result: Any) -> bool:
        if self.has_margin:
            return isinstance(result, list) and len(result) == 2 and all(map(_is_a_number, result))
        return _is_a_number(result)

    def judge(self, run: Run, within: float, seconds: float) -> Judgment:
        """Run the case in batches, until the answer passes or has had all its chances."""
        results: list[Any] = []
        is_measuring = self.truth is None or self.sd is None
        for batch in range(BATCHES_TO_MEASURE if is_measuring else BATCHES):
            done = run(partial(_run_batch, self.runs, seconds), batch)
            if done.error:
                return Judgment(done)
            for result in done.value:
                if not self._has_the_right_form(result):
                    form = "two numbers: the estimate, and then its margin" if self.has_margin else "one number"
                    return Judgment(done._replace(value=result), brief(result), f"It should give {form}.")
            results += done.value
            if not is_measuring and all(surprise.size < UNSURPRISING for surprise in self._surprises(results)):
                return Judgment(done)
        return self._measured(results) if is_measuring else self._final_judgment(results)

    def _estimates(self, results: list[Any]) -> np.ndarray:
        return np.array([result[0] if self.has_margin else result for result in results], dtype=float)

    def _surprises(self, results: list[Any]) -> list[Surprise]:
        """The most telling comes first."""
        estimates = self._estimates(results)
        if estimates.min() == estimates.max():
            fault = (
                "It gives the same result in every run, and a real simulation's results move. Perhaps a mistake makes "
                "every game end in the same way. If not, play the games, and set no seed inside the function."
            )
            return [Surprise(math.inf, fault)]
        surprises = [self._center(estimates), self._spread(estimates)]
        if self.has_margin:
            surprises.append(self._margin(estimates, np.array([result[1] for result in results], dtype=float)))
        return surprises

    def _center(self, estimates: np.ndarray) -> Surprise:
        assert self.truth is not None and self.sd is not None
        error = estimates.mean() - self.truth
        standard_error = max(self.sd, estimates.std(ddof=1)) / math.sqrt(len(estimates))
        way = "high" if error > 0 else "low"
        size = "" if self.is_secret else f", by about {_roughly(abs(error))}"
        fault = f"Its results are too {way}{size} on average. That is more than luck can explain."
        if 0 < self.truth < 1 and estimates.mean() > 2:
            fault += " If that is a count or a percentage, turn it into a fraction."
        return Surprise(abs(error) / standard_error, fault)

    def _spread(self, estimates: np.ndarray) -> Surprise:
        ratio = estimates.std(ddof=1) / self.sd
        if ratio > 1:
            fault = "Its results vary too much. Does it play all the games, and does each game get new random numbers?"
        else:
            fault = "Its results vary too little. Does it play exactly as many games as it is asked to?"
        return Surprise(_ratio_surprise(ratio, SPREAD_ALLOWANCE, len(estimates)), fault)

    def _margin(self, estimates: np.ndarray, margins: np.ndarray) -> Surprise:
        """A margin is honest if it is the usual one, or else if it fits how much this answer itself varies."""
        assert self.sd is not None
        if _ratio_surprise(margins.mean() / (1.96 * self.sd), MARGIN_ALLOWANCE, len(margins)) == 0:
            return Surprise(0, "")
        ratio = margins.mean() / (1.96 * estimates.std(ddof=1))
        hits = np.sum(abs(estimates - self.truth) <= margins)
        fault = (
            f"Its margin is too {'wide' if ratio > 1 else 'narrow'}. A 95% interval should hold the truth in about 95 "
            f"runs of 100, and these held it in {hits} of {len(margins)}. A margin is 1.96 standard errors."
        )
        return Surprise(_ratio_surprise(ratio, MARGIN_ALLOWANCE, len(margins)), fault)

    def _final_judgment(self, results: list[Any]) -> Judgment:
        assert self.sd is not None
        estimates = self._estimates(results)
        got = self._described(estimates.mean(), estimates.std(ddof=1))
        if self.has_margin:
            got += f", and a margin of about {_roughly(np.mean([result[1] for result in results]))}"
        fault = next((surprise.fault for surprise in self._surprises(results) if surprise.size > BEYOND_LUCK), "")
        done = Attempt(float(estimates.mean()), None, "")
        standard_error = self.sd / math.sqrt(len(estimates))
        return Judgment(done, got, fault, within=3 * standard_error)

    def _measured(self, results: list[Any]) -> Judgment:
        """For the author. A result that is usually the same, and now and then far off, needs more runs than most."""
        estimates = self._estimates(results)
        sd = estimates.std(ddof=1)
        done = Attempt(None, None, "")
        if sd == 0:
            return Judgment(done, f"{estimates[0]:g}, every time", "This never varies, so give just that value.")
        kurtosis = np.mean((estimates - estimates.mean()) ** 4) / sd**4  # 3, for a bell
        runs = max(self.runs, RUNS * math.floor(kurtosis / 3))
        decimals = max(0, 2 - math.floor(math.log10(sd)))
        arguments = [f"{estimates.mean():.{decimals}f}", f"sd={sd:.{decimals}f}"]
        arguments += ["has_margin=True"] if self.has_margin else []
        arguments += [f"runs={runs}"] if runs > RUNS else []
        line = f"checks.Estimate({', '.join(arguments)})"
        return Judgment(done, line, f"That is what {len(results):,} runs of this answer show. Paste it into the case.")
