"""A random answer is judged by statistics. tests/benchmarks/estimates.py measures how rarely a right one fails."""

import random
import re

import numpy as np
import pytest

from helpers import checks
from helpers.checks import cases, questions
from tests.support.random_answers import CHECK, STYLES
from tests.tools.wrong_answers import run_cell

RIGHT = STYLES["arrays"]


def run(answer, check=CHECK):
    said = run_cell(answer + check, {"checks": checks, "np": np, "random": random, "__name__": "__main__"})
    return questions.results["mean_total"].share, " ".join(said.split())


@pytest.mark.parametrize("style", STYLES)
def test_a_right_answer_passes_however_it_draws_its_numbers(style, monkeypatch):
    for seed in range(10):
        monkeypatch.setattr(cases, "seed_offset", seed)
        assert run(STYLES[style])[0] == 1


WRONG = {
    "a constant": ("def mean_total(games, rng):\n    return 7, 4.73 / games**0.5", "the same result in every run"),
    "a seed inside": (RIGHT.replace("rng.", "np.random.default_rng(1)."), "set no seed inside"),
    "no sixes": (RIGHT.replace("(1, 7", "(1, 6"), "results are too low"),
    "no ones": (RIGHT.replace("(1, 7", "(2, 7"), "results are too high"),
    "its own number of games": (RIGHT.replace("(games, 2)", "(5000, 2)"), "vary too little"),
    "one game over and over": (RIGHT.replace("(games, 2)", "(2, 2)"), "vary too much"),
    "no 1.96": (RIGHT.replace("1.96 * ", ""), "margin is too narrow"),
    "no square root": (RIGHT.replace(" / games**0.5", ""), "margin is too wide"),
    "no margin": ("def mean_total(games, rng):\n    return rng.random()", "two numbers"),
    "not a number": ("def mean_total(games, rng):\n    return np.nan, 0.1", "two numbers"),
    "no return": (RIGHT.replace("return ", "print(").rstrip() + ")\n", "Got None"),
}


@pytest.mark.parametrize("mistake", WRONG)
def test_a_wrong_answer_is_told_what_is_wrong(mistake):
    answer, words = WRONG[mistake]
    share, said = run(answer)
    assert share == 0 and words in said


def test_a_known_mistake_is_named_only_for_the_results_that_it_gives():
    check = CHECK.replace("\n    q.hidden", '\n    q.if_got(6, "No sixes.")\n    q.hidden')
    assert "No sixes." in run(WRONG["no sixes"][0], check)[1]
    assert "No sixes." not in run(WRONG["no ones"][0], check)[1]


def test_an_author_is_told_the_truth_and_the_sd_to_paste():
    said = run(RIGHT, CHECK.replace("7, sd=0.483, ", "", 1))[1]
    truth, sd = map(float, re.search(r"checks.Estimate\(([\d.]+), sd=([\d.]+), has_margin=True\)", said).groups())
    assert truth == pytest.approx(7, abs=0.03) and sd == pytest.approx(0.483, rel=0.05)


def test_an_estimate_that_could_not_be_judged_is_refused():
    with pytest.raises(ValueError, match="above 0"):
        checks.Estimate(7, sd=0)
    with pytest.raises(ValueError, match="at least 25 runs"):
        checks.Estimate(7, sd=1, runs=3)


@pytest.mark.parametrize(
    "code, expected, figures",
    [
        ("2 * rng.random()", "checks.Estimate(0.5473, sd=0.3)", r"0\.55|high, by"),
        ("plt.bar([3], [0.1])", "checks.Plot([3], [0.25])", r"0\.25"),
    ],
)
def test_a_failed_find_out_does_not_say_what_is_to_be_found(code, expected, figures):
    for is_a_find_out in False, True:
        task = f"@checks.task('mine', find_out={is_a_find_out})\n"
        task += f"def _check(q):\n    q.expect('mine(rng)', {expected}, rng=0)"
        answer = f"import matplotlib.pyplot as plt\ndef mine(rng):\n    return {code}\n"
        said = run_cell(answer + task, {"checks": checks, "__name__": "__main__"})
        assert re.search("too (high|low)", said) and bool(re.search(figures, said)) != is_a_find_out
