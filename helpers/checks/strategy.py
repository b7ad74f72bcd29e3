"""The grade that a strategy earns in the last stage of the Qwixx project."""

import time
from functools import partial

import numpy as np

from .. import qwixx
from ..qwixx import Comparison, Move, Strategy, Turn, house
from ..qwixx.dice import derive_seed
from ..qwixx.game import name_of
from .cases import Question
from .fingerprints import fingerprint_of, house_fingerprints
from .forbidden import forbidding
from .habits import habits_table
from .state import kept_state, state_warning
from .time_limits import TooSlow

PASS_RATE = 0.75  # against the default strategy
PASS_SHARE = 0.7  # of the marks, for a pass
RANDOM_RATE = 0.1  # random moves win about 3% against the default; this leaves room for luck
FULL_RATE = 0.54  # against thrifty
GRADING_GAMES = 4000  # against each of the two; docs/performance.md shows why that is enough
BATCH = 200  # games
BATCH_SECONDS = 20  # so a strategy may take a tenth of a second a game
PRINTS_HIDDEN = "What your strategy prints is hidden here. To see it, call it yourself on a single turn."
HOUSE = ("helpers.qwixx.house", "helpers.qwixx.network")

# By time.time(). Gradescope stops a long run, so there a slow strategy plays fewer games.
deadline: float | None = None


def grade_share(against_default: float, against_thrifty: float) -> float:
    """Nothing for a draw with the default, rising to a pass at 75%. The rest rises with the rate against thrifty."""
    if against_default < PASS_RATE:
        return PASS_SHARE * max(0.0, against_default - 0.5) / (PASS_RATE - 0.5)
    if against_thrifty >= FULL_RATE:
        return 1.0
    # The fourth power keeps most of the rest for the last few points, which are the ones that take an idea.
    return PASS_SHARE + (1 - PASS_SHARE) * (against_thrifty / FULL_RATE) ** 4


def with_house_forbidden(strategy: Strategy, one_game_in: int = 8) -> Strategy:
    """The same strategy, stopped if it calls the house's. Watching is slow, so only some games are watched."""

    def watched(turn: Turn) -> Move:
        if turn.player.seed % one_game_in:
            return strategy(turn)
        with forbidding(HOUSE):
            return strategy(turn)

    watched.__name__ = name_of(strategy)
    return watched


def _play(q: Question, rival: Strategy, seed: int, games: int, stop_at: float | None) -> tuple[Comparison, bool] | None:
    """The answer's games against one rival, and whether it printed anything. None if it failed, as `q.fatal` says."""
    scores: list[np.ndarray] = []
    has_printed = False
    for start in range(0, games, BATCH):
        if scores and stop_at and time.time() > stop_at:
            q.facts["cut_short"] = True
            break
        dice = derive_seed(seed, start)
        play = partial(qwixx.compare, opponent=rival, games=min(BATCH, games - start), seed=dice, progress=False)
        tools = {"play": play, "with_house_forbidden": with_house_forbidden}
        done = q.run(f"play(with_house_forbidden({q.name}))", tools, BATCH_SECONDS, dice)
        if done.error:
            slow = f"{BATCH} games took more than {BATCH_SECONDS} seconds. It is too slow, or has an endless loop."
            q.fatal = q.fatal or (slow if isinstance(done.error, TooSlow) else q.explain(done.error))
            return None
        scores.append(done.value.scores)
        has_printed = has_printed or bool(done.printed)
    return Comparison((q.name, name_of(rival)), np.concatenate(scores), lost=done.value.lost), has_printed


def grade_strategy(q: Question, seed: int, games: int = GRADING_GAMES) -> None:
    """Inside a check: award the question's marks from `games` against default and thrifty, on the dice of `seed`."""
    state = q.run(f"state({q.name})", {"state": kept_state}, BATCH_SECONDS).value
    halfway = (time.time() + deadline) / 2 if deadline else None
    outcomes = []
    has_printed = False
    for rival, stop_at in (house.default, halfway), (house.thrifty, deadline):
        played = _play(q, rival, seed, games, stop_at)
        if played is None:
            return
        outcome, printed = played
        outcomes.append(outcome)
        has_printed = has_printed or printed

    default, thrifty = outcomes
    share = grade_share(default.win_rate, thrifty.win_rate)
    q.facts["win_rates"] = {"default": default.win_rate, "thrifty": thrifty.win_rate}
    q.is_pass = share >= PASS_SHARE
    standing = "a pass" if q.is_pass else "not yet a pass"
    if games < GRADING_GAMES:  # the report plays more games, and two estimates of one grade would only confuse
        verdict = f"the report estimates the grade; on these few games, {standing}"
        q.facts["too_few_games"] = True
    elif share == 1:
        verdict = "earns 100% of the marks"
    else:
        verdict = f"earns {int(100 * share)}% of the marks, {standing}"

    details = [repr(default), repr(thrifty)]
    warn = partial(state_warning, before=state or {})
    if warning := q.run(f"warn({q.name})", {"warn": warn}, BATCH_SECONDS).value:
        details.append(warning)
    if has_printed:
        details.append(PRINTS_HIDDEN)
    if games < GRADING_GAMES and not q.is_pass and thrifty.lost:
        details.append(habits_table(thrifty.lost, len(thrifty.lost)))
    if default.interval[1] < RANDOM_RATE:
        details.append("That is about as bad as random moves. Are your signs, and your max or min, as you meant them?")
    q.award(share, verdict, "\n".join(details))
    q.facts["fingerprint"] = q.run(f"choices({q.name})", {"choices": fingerprint_of}, BATCH_SECONDS).value
    if same := house_fingerprints().get(q.facts["fingerprint"]):
        q.is_pass = False
        q.facts.pop("too_few_games", None)
        advice = "Anybody can copy that from the package. Give it an idea of your own."
        q.award(0, f"earns nothing, since it chooses exactly as the house's {same} does", advice)
