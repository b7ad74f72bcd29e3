"""Play a strategy for many rounds, and say how well it did and how sure that is."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Real

import numpy as np

from ..progress import progress_bar
from . import lockstep
from .cards import Seed
from .hands import check_bet
from .lockstep import Batch
from .machine import build_machine
from .plan import NotTabulable, make_plans
from .rules import Rules, Strategy
from .shoes import FiniteShoe, shoe_for
from .table import play_hand

Bet = float | Callable[[float], float]
MOST_RECORDED = 20_000_000  # at 24 bytes each


@dataclass(frozen=True, repr=False)
class Result:
    hands: int  # rounds played: a split still counts as one
    mean: float  # the gain per round
    stderr: float  # the standard error of that mean
    sd: float  # the standard deviation of one round's gain
    mean_bet: float

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for the true mean."""
        return self.mean - 1.96 * self.stderr, self.mean + 1.96 * self.stderr

    def __repr__(self) -> str:
        low, high = self.interval
        return f"{self.mean:+.4f} a hand over {self.hands:,} hands (95% interval {low:+.4f} to {high:+.4f})"


@dataclass(frozen=True, eq=False)
class Record:
    """Every round of a simulation, in order."""

    gains: np.ndarray
    bets: np.ndarray
    true_counts: np.ndarray


Played = tuple[Batch, np.ndarray | float]  # with the bets


def _plain(strategy: Strategy, hands: int, rules: Rules, rng: np.random.Generator, bet: Bet) -> Iterator[Played]:
    shoe = shoe_for(rules, rng)
    rounds: list[tuple[float, float, float]] = []
    starts = [0]
    for played in range(1, hands + 1):
        count = shoe.true_count if isinstance(shoe, FiniteShoe) else 0.0
        stake = check_bet(bet(count) if callable(bet) else bet)
        rounds.append((play_hand(shoe, strategy, rules=rules), count, stake))
        if played == hands or not isinstance(shoe, FiniteShoe) or shoe.is_spent:
            if played == hands or len(rounds) >= 5000:
                gains, counts, stakes = np.array(rounds).T
                yield Batch(gains, np.array(starts), counts), stakes
                rounds, starts = [], []
            starts.append(len(rounds))


def _probe_bet(bet: Bet, rules: Rules) -> None:
    counts = np.linspace(-10, 10, 201).tolist() if rules.decks else [0.0] * 201
    if callable(bet) and [bet(count) for count in counts] != [bet(count) for count in counts[::-1]][::-1]:
        raise NotTabulable("The bet function gave two answers for one true count, so it is random or keeps state.")


def _play(
    strategy: Strategy, hands: int, rules: Rules, seed: Seed, bet: Bet, plain: bool, counting: bool, progress: bool
) -> Iterator[Played]:
    """Exactly `hands` rounds, from the fast engine if it can play them."""
    rng = np.random.default_rng(seed)
    source = _plain(strategy, hands, rules, rng, bet)
    if not plain:
        try:
            _probe_bet(bet, rules)
            machine = build_machine(make_plans(strategy, rules), rules)
            source = _with_bets(lockstep.batches(machine, rules, hands, rng, counting or callable(bet)), bet)
        except NotTabulable as reason:
            warnings.warn(f"{reason} Playing hand by hand, which is much slower.", stacklevel=3)
    with progress_bar(progress, total=hands, unit="hand", unit_scale=True) as bar:
        for (gains, starts, counts), bets in source:
            counts = None if counts is None else counts[:hands]
            yield (
                Batch(gains[:hands], starts[starts < hands], counts),
                bets[:hands] if isinstance(bets, np.ndarray) else bets,
            )
            bar.update(min(hands, len(gains)))
            hands -= len(gains)
            if hands <= 0:
                return


def _with_bets(batches: Iterator[Batch], bet: Bet) -> Iterator[Played]:
    for batch in batches:
        if callable(bet) and batch.true_counts is not None:
            counts, which = np.unique(batch.true_counts, return_inverse=True)
            yield batch, np.array([check_bet(bet(count)) for count in counts.tolist()], dtype=float)[which]
        elif not callable(bet):
            yield batch, check_bet(bet)


def _check_hands(hands: int) -> int:
    if not (isinstance(hands, Real) and hands >= 1 and hands % 1 == 0):
        raise ValueError(f"The number of hands is a whole number, 1 or more, not {hands!r}.")
    return int(hands)


def simulate(
    strategy: Strategy,
    hands: int,
    rules: Rules = Rules(),
    seed: Seed = None,
    bet: Bet = 1,
    *,
    plain: bool = False,
    progress: bool = True,
) -> Result:
    """Play `hands` rounds. `bet` is an amount, or a function from the true count to an amount.

    The strategy is first asked about every hand that it can reach, three times, and its answers become a
    table that NumPy plays. If it contradicts itself, it is played hand by hand, with a warning. That probe can
    miss a strategy that is random only rarely, changes only after many calls, or reacts to one particular
    order of three or more cards; it also disturbs any state that the strategy keeps. `plain=True` skips it
    and plays hand by hand.
    """
    hands = _check_hands(hands)
    gain = squares = staked = 0.0
    # Rounds from one shoe are not independent, but shoes are. So the error comes from whole shoes'
    # gains and lengths, and these are the sums of their products.
    products, shoes = np.zeros((2, 2)), 0
    for (gains, starts, _), bets in _play(strategy, hands, rules, seed, bet, plain, False, progress):
        gains = gains * bets
        gain, squares = gain + gains.sum(), squares + np.einsum("i,i", gains, gains)
        staked += bets.sum() if isinstance(bets, np.ndarray) else bets * len(gains)
        by_shoe = np.array([np.add.reduceat(gains, starts), np.diff(starts, append=len(gains))])
        products, shoes = products + np.einsum("ik,jk", by_shoe, by_shoe), shoes + len(starts)

    mean = float(gain / hands)
    sd = float(max(0, squares - hands * mean**2) / (hands - 1)) ** 0.5 if hands > 1 else np.inf
    if rules.decks is None:
        stderr = sd / hands**0.5
    else:
        spread = max(0.0, float(np.array([1, -mean]) @ products @ [1, -mean]))
        stderr = (spread * shoes / (shoes - 1)) ** 0.5 / hands if shoes > 1 else np.inf
    return Result(hands, mean, stderr, sd, float(staked / hands))


def record(
    strategy: Strategy,
    hands: int,
    rules: Rules = Rules(),
    seed: Seed = None,
    bet: Bet = 1,
    *,
    plain: bool = False,
    progress: bool = True,
) -> Record:
    """Like `simulate`, but keep every round's gain, bet and true count."""
    hands = _check_hands(hands)
    if hands > MOST_RECORDED:
        raise ValueError(f"record keeps at most {MOST_RECORDED:,} hands. Use simulate, which has no limit.")
    kept, done = np.empty((3, hands)), 0
    for (gains, _, counts), bets in _play(strategy, hands, rules, seed, bet, plain, True, progress):
        part = kept[:, done : done + len(gains)]
        part[0], part[1], part[2] = gains * bets, bets, counts
        done += len(gains)
    return Record(*kept)
