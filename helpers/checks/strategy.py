"""The last stage of the Qwixx project: how a strategy stands against the ladder, and the grade that it earns."""

import hashlib
import time
from collections.abc import Iterable
from functools import cache, partial

import numpy as np

from .. import qwixx
from ..qwixx import Game, Move, Strategy, Turn, house
from ..qwixx.game import derive_seed, name_of
from ..qwixx.turn import Player
from .questions import Question, results
from .running import attempt, explain, forbidding
from .state import kept_state, state_warning
from .time_limits import TooSlow

PASS_RATE, PASS_SHARE = 0.75, 0.7  # against the default strategy
RANDOM_RATE = 0.1  # random moves win about 3% against the default; this leaves room for luck
FULL_RATE = 0.54  # against thrifty
GRADING_GAMES = 4000  # against each of the two; docs/performance.md shows why that is enough
BATCH, BATCH_SECONDS = 200, 20  # so a strategy may take a tenth of a second a game
PRINTS_HIDDEN = "What your strategy prints is hidden here. To see it, call it yourself on a single turn."
HOUSE = ("helpers.qwixx.house", "helpers.qwixx.network")
REPORT_GAMES = {"default": 400, "thrifty": 1400}  # the grade rests on these two, and 200 will do for the others
deadline: float | None = (
    None  # by time.time(). Gradescope stops a long run, so there a slow strategy plays fewer games.
)


def grade_share(against_default: float, against_thrifty: float) -> float:
    """Nothing for a draw with the default, rising to a pass at 75%. The rest rises with the rate against thrifty."""
    if against_default < PASS_RATE:
        return PASS_SHARE * max(0.0, against_default - 0.5) / (PASS_RATE - 0.5)
    # The fourth power keeps most of the rest for the last few points, which are the ones that take an idea.
    return 1.0 if against_thrifty >= FULL_RATE else PASS_SHARE + (1 - PASS_SHARE) * (against_thrifty / FULL_RATE) ** 4


@cache
def _positions() -> list[Turn]:
    seen: list[Turn] = []

    def watcher(turn: Turn) -> Move:
        if len(turn.moves) > 1:
            seen.append(turn)
        return house.thrifty(turn) if turn.number % 5 else house.random(turn)

    for seed in range(16):
        qwixx.play_game([watcher, house.tidy], seed=derive_seed("positions", seed), first=seed % 2)
    return seen


def fixed_positions() -> list[Turn]:
    """Some 300 positions that are the same for everybody, each with a fresh memory and generator."""
    return [turn._replace(player=Player("strategy", number)) for number, turn in enumerate(_positions())]


def fingerprint(choices: Iterable[int]) -> str:
    """A short name for a way of choosing: the index of the move taken in each of the fixed positions."""
    return hashlib.sha256(bytes(choices)).hexdigest()[:16]


def fingerprint_of(strategy: Strategy) -> str:
    return fingerprint(turn.moves.index(turn.legal(strategy(turn))) for turn in fixed_positions())


def policed(strategy: Strategy) -> Strategy:
    """The same strategy, stopped if it calls the house's. Watching is slow, so about one game in eight is watched."""

    def watched(turn: Turn) -> Move:
        if turn.player.seed % 8:
            return strategy(turn)
        with forbidding(HOUSE):
            return strategy(turn)

    watched.__name__ = name_of(strategy)
    return watched


def grade_strategy(q: Question, seed: int, games: int = GRADING_GAMES) -> None:
    """Award the question's marks from games on the dice of `seed`."""
    outcomes, printed = [], False
    state = q.run(f"state({q.name})", {"state": kept_state}, BATCH_SECONDS).value
    for rival, rivals_left in (house.default, 2), (house.thrifty, 1):
        scores: list[np.ndarray] = []
        stop_at = deadline and time.time() + (deadline - time.time()) / rivals_left
        for start in range(0, games, BATCH):
            if scores and stop_at and time.time() > stop_at:
                q.facts["cut_short"] = True
                break
            dice = derive_seed(seed, start)
            play = partial(qwixx.compare, opponent=rival, games=min(BATCH, games - start), seed=dice, progress=False)
            done = q.run(f"play(policed({q.name}))", {"play": play, "policed": policed}, BATCH_SECONDS, dice)
            if done.error:
                slow = f"{BATCH} games took more than {BATCH_SECONDS} seconds. It is too slow, or has an endless loop."
                q.fatal = q.fatal or (slow if isinstance(done.error, TooSlow) else q.explain(done.error))
                return
            scores.append(done.value.scores)
            printed |= bool(done.printed)
        outcomes.append(qwixx.Comparison((q.name, name_of(rival)), np.concatenate(scores), lost=[]))
    share = grade_share(*(outcome.win_rate for outcome in outcomes))
    q.facts["win_rates"] = {outcome.names[1]: float(outcome.win_rate) for outcome in outcomes}
    q.is_pass = share >= PASS_SHARE
    standing = "a pass" if q.is_pass else "not yet a pass"
    if games >= GRADING_GAMES:
        verdict = f"earns {int(100 * share)}% of the marks" + ("" if share == 1 else f", {standing}")
    else:  # the report plays more games, and two estimates of one grade would only confuse
        verdict = f"the report estimates the grade; on these few games, {standing}"
        q.facts["too_few_games"] = True
    warning = q.run(f"warn({q.name})", {"warn": partial(state_warning, before=state or {})}, BATCH_SECONDS).value
    details = [*map(repr, outcomes), warning, PRINTS_HIDDEN * printed]
    if games < GRADING_GAMES and not q.is_pass and done.value.lost:
        details.append(_habits(done.value.lost, len(done.value.lost)))
    if outcomes[0].interval[1] < RANDOM_RATE:
        details.append("That is about as bad as random moves. Are your signs, and your max or min, as you meant them?")
    q.award(share, verdict, "\n".join(filter(None, details)))
    q.facts["fingerprint"] = q.run(f"choices({q.name})", {"choices": fingerprint_of}, BATCH_SECONDS).value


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


def _habits(games: list[Game], losses: int) -> str:
    """Where the games were lost. The strategy is in the seat with the lower score."""
    seats = [(game, game.scores.index(min(game.scores))) for game in games]
    some = f"{len(games)} of " * (len(games) < losses)
    lines = [f"{f'In {some}{losses} losses to thrifty':34}{'you':>5}{'thrifty':>9}"]
    for label, measure in (
        ("penalties", lambda s: s.penalties),
        ("boxes skipped", lambda s: s.skipped),
        ("rows locked", lambda s: len(s.locks)),
    ):
        mine, theirs = (np.mean([measure(game.sheets[seat ^ other]) for game, seat in seats]) for other in (0, 1))
        lines.append(f"  {label + ' per game':30}{mine:7.1f}{theirs:9.1f}")
    return "\n".join(lines)


def _needless_endings(strategy: Strategy, seed: int, games: int = 200) -> float:
    """The share of games against thrifty that the strategy ends while behind, though it could have played on."""
    endings = 0

    def watched(turn: Turn) -> Move:
        nonlocal endings
        move = strategy(turn)
        if turn.ends_game(move) and turn.score_after(move) < turn.opponents[0].score:
            endings += not all(map(turn.ends_game, turn.moves))
        return move

    qwixx.compare(watched, house.thrifty, games, seed, progress=False)
    return endings / games


def strategy_report(strategy: Strategy, seed: int = 0, opponents: Iterable[Strategy] = ()) -> object:
    """Play the ladder and any further `opponents`, print the grade and the weak spots, and replay a lost game."""
    from ..display import qwixx_replay  # slow to import, and grading does without it

    state, found = kept_state(strategy), dict[Strategy, qwixx.Comparison]()
    for name, rival in [*house.LADDER.items(), *((name_of(rival), rival) for rival in opponents)]:
        games = REPORT_GAMES.get(name, 200)
        play = partial(qwixx.compare, policed(strategy), rival, seed=seed, progress=False)
        done = attempt(partial(play, games=2), seconds=5)  # an endless loop should not cost a long wait
        if not done.error:
            done = attempt(partial(play, games=games), games * BATCH_SECONDS / BATCH)
        if done.error:
            print("Write your strategy first." if isinstance(done.error, NotImplementedError) else explain(done.error))
            return None
        if not found:
            print(f"{'Against':12}{'games':>6}{'you win':>9}   95% interval")
        found[rival], (low, high) = done.value, done.value.interval
        print(f"{name:12}{games:6}{done.value.win_rate:9.1%}   {low:.1%} to {high:.1%}")

    default, thrifty = found[house.default], found[house.thrifty]
    worst, best = (grade_share(*rates) for rates in zip(default.interval, thrifty.interval))
    likely = grade_share(default.win_rate, thrifty.win_rate)
    spread = f" (on other dice, {worst:.0%} to {best:.0%})" * (round(worst, 2) != round(best, 2))
    print(f"\nLikely grade: {likely:.0%}{spread}\n")
    edited = _edit_warning(strategy)
    if "strategy" in results and "fingerprint" in results["strategy"].facts and not edited:
        estimate = results["strategy"]
        estimate.share, estimate.verdict = round(likely, 2), f"the report's estimate{spread}"
        estimate.facts.pop("too_few_games", None)
    if warning := state_warning(strategy, state) or edited:
        print(f"{warning}\n")
    if done.printed:
        print(f"{PRINTS_HIDDEN}\n")
    if not thrifty.lost:
        return None
    print(_habits(thrifty.lost, int((thrifty.shares == 0).sum())))
    endings = attempt(partial(_needless_endings, strategy, seed), BATCH_SECONDS)
    if not endings.error:
        print(f"You end {endings.value:.1%} of your games with thrifty while behind, when you could play on.")
    return qwixx_replay(thrifty.lost[0])
