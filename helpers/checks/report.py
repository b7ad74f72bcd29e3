"""The report on a Qwixx strategy: its likely grade, how it stands against the ladder, and its weak spots."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from .. import qwixx
from ..qwixx import Comparison, Strategy, house
from ..qwixx.game import name_of
from .cases import results
from .fingerprints import fingerprint_of
from .habits import habits_table, needless_endings
from .running import Attempt, attempt, explain
from .state import kept_state, state_warning
from .strategy import BATCH, BATCH_SECONDS, PRINTS_HIDDEN, grade_share, with_house_forbidden

REPORT_GAMES = {"default": 400, "thrifty": 1400}  # the grade rests on these two
OTHER_GAMES = 200


def strategy_report(strategy: Strategy, seed: int = 0, opponents: Iterable[Strategy] = ()) -> object:
    """Play a Qwixx strategy against the house ladder, and print its likely grade and its weak spots.

    seed: it decides the dice. Try another, to see how much of a result is luck.
    opponents: more strategies to play against, such as an earlier one of your own.

    Each line is printed as soon as it is known. First come `default` and `thrifty`, on which the grade rests, and then
    the rest of `qwixx.house.LADDER`. As in grading, a strategy is stopped if it is too slow, or if it calls one of the
    house's.

    It returns a replay of a game that was lost to thrifty, or None. To see that, make this the last line of a cell:

        checks.strategy_report(strategy)
    """
    state_before = kept_state(strategy)
    graded: list[Strategy] = [house.default, house.thrifty]
    others = [rival for rival in house.LADDER.values() if rival not in graded]

    graded_runs = _play_each(strategy, graded, seed)
    if graded_runs is None:
        return None
    default, thrifty = (run.value for run in graded_runs)
    edit_warning = _edit_warning(strategy)
    _give_likely_grade(default, thrifty, is_the_checked_one=not edit_warning)

    if _play_each(strategy, [*others, *opponents], seed) is None:
        return None
    print()
    if warning := state_warning(strategy, state_before) or edit_warning:
        print(f"{warning}\n")
    if any(run.printed for run in graded_runs):
        print(f"{PRINTS_HIDDEN}\n")
    if not thrifty.lost:
        return None

    print(habits_table(thrifty.lost, losses=int((thrifty.shares == 0).sum())), flush=True)
    endings = attempt(partial(needless_endings, strategy, seed), BATCH_SECONDS)
    if not endings.error:
        print(f"You end {endings.value:.1%} of your games with thrifty while behind, when you could play on.")

    from ..display import qwixx_replay  # slow to import, and grading does without it

    return qwixx_replay(thrifty.lost[0])


def _play_each(strategy: Strategy, rivals: list[Strategy], seed: int) -> list[Attempt] | None:
    """Print a table with a line for each rival. If the strategy fails, say why, and return None."""
    runs: list[Attempt] = []
    for rival in rivals:
        name = name_of(rival)
        games = REPORT_GAMES.get(name, OTHER_GAMES)
        play = partial(qwixx.compare, opponent=rival, seed=seed, progress=False)
        # Two games come first. They find an endless loop without a long wait, and a call to a house strategy.
        watched = with_house_forbidden(strategy, one_game_in=1)
        run = attempt(partial(play, watched, games=2), seconds=5)
        if not run.error:
            run = attempt(partial(play, strategy, games=games), seconds=games * BATCH_SECONDS / BATCH)
        if run.error:
            print("Write your strategy first." if isinstance(run.error, NotImplementedError) else explain(run.error))
            return None
        if not runs:
            print(f"{'Against':12}{'games':>6}{'you win':>9}   95% interval")
        low, high = run.value.interval
        print(f"{name:12}{games:6}{run.value.win_rate:9.1%}   {low:.1%} to {high:.1%}", flush=True)
        runs.append(run)
    return runs


def _give_likely_grade(default: Comparison, thrifty: Comparison, is_the_checked_one: bool) -> None:
    """Print it, and put it in the notebook's summary, in place of the check's rougher estimate."""
    likely = grade_share(default.win_rate, thrifty.win_rate)
    worst = grade_share(default.interval[0], thrifty.interval[0])
    best = grade_share(default.interval[1], thrifty.interval[1])
    spread = ""
    if round(worst, 2) != round(best, 2):
        spread = f" (on other dice, {worst:.0%} to {best:.0%})"
    print(f"\nLikely grade: {likely:.0%}{spread}\n", flush=True)

    checked = results.get("strategy")
    if checked and "fingerprint" in checked.facts and is_the_checked_one:
        checked.share = round(likely, 2)
        checked.verdict = f"the report's estimate{spread}"
        checked.facts.pop("too_few_games", None)


def _edit_warning(strategy: Strategy) -> str:
    """Grading takes the strategy as it is at its check, so a change further down the notebook would be lost."""

    def choices() -> str | None:
        return attempt(partial(fingerprint_of, strategy), BATCH_SECONDS).value

    checked = results["strategy"].facts.get("fingerprint") if "strategy" in results else None
    if not checked or (now := choices()) == checked:
        return ""
    if now != choices():  # it has a generator of its own, so a difference shows nothing
        return ""
    return (
        "Warning: this strategy does not play as `strategy` did when its check last ran.\n"
        "Grading goes by the cells above the check. Make your changes there, and run the check again."
    )
