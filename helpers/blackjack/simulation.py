"""Play a strategy for many rounds, and say how well it did and how sure that is."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Real

import numpy as np

from ..progress import progress_bar
from ..seeds import Seed
from . import lockstep
from .changing import keeps_changing
from .hands import check_bet
from .lockstep import Batch
from .machine import build_machine
from .plan import NotTabulable, make_plans
from .rules import Rules, Strategy, check_rules
from .shoes import FiniteShoe, shoe_for
from .table import play_hand
from .totals import Result, Totals

Bet = float | Callable[[float], float]
MAX_RECORDED = 20_000_000  # at 24 bytes each
PLAIN_BATCH = 5000  # the plain loop hands over its rounds about this many at a time


def simulate(
    strategy: Strategy,
    hands: int,
    rules: Rules = Rules(),
    seed: Seed = None,
    bet: Bet = 1,
    *,
    plain: bool = False,
    progress: bool = True,
    quick_shuffle: bool = True,
) -> Result:
    """Play a strategy for many rounds, and return its average gain, with an interval.

    strategy: a function of `(mine, dealer_face_up)` that returns an action.
    hands: how many rounds to play.
    rules: the table's rules, such as `bj.CASINO`.
    seed: a whole number gives the same cards each time. If your strategy draws random
        numbers of its own, seed those too, as with `random.seed(1)`.
    bet: an amount, or a function that takes the true count and returns an amount.
        That is chapter 10's Hi-Lo count, divided by the decks that are left. It is
        always 0 unless `rules` has a finite shoe, as `bj.CASINO` does.
    plain: if True, play hand by hand with `play_hand`, which is much slower.
    progress: if True, a long run shows a progress bar.
    quick_shuffle: has no effect, since the quick shuffle is always used.

    Returns a `Result`, which has `.mean`, `.stderr`, `.sd` and `.interval`. An
    interval needs 100 hands, since fewer cannot show how widely the gains vary. If
    `bet` is a function, and the shoe is finite, it needs 100 shoes, each played from
    its shuffle to its cut card. That is about 4,400 hands with six decks. To keep the
    gain of every round, use `record`.

    >>> bj.simulate(bj.strategy_simple, 100_000, seed=1)
    -0.0587 a hand over 100,000 hands (95% interval -0.0648 to -0.0526)

    For speed, the strategy is first asked about every hand that it can reach, and
    NumPy then plays from a table of its answers. (So an error can name a hand that was
    never dealt.) A strategy that is random, remembers things, or looks at the order of
    its cards does not fit in a table. It is played hand by hand, with a warning. Pass
    `plain=True`, and it is never asked about a hand that was not dealt.
    """
    run = _Run(strategy, _as_count(hands), rules, seed, bet)
    totals = Totals(is_finite=rules.decks is not None, bet_varies=callable(bet))
    for batch in run.batches(plain=plain, progress=progress, counting=callable(bet)):
        totals.add(batch.gains * batch.bets, batch.staked, batch.shoe_starts)
    return totals.result()


@dataclass(frozen=True, eq=False)
class Record:
    """What `record` returns: three arrays, each with an entry for every round.

    gains: what the round won or lost, with its bet taken into account.
    bets: what was bet, before any doubling or splitting.
    true_counts: the true count before the round. It is 0 with an infinite deck.
    """

    gains: np.ndarray
    bets: np.ndarray
    true_counts: np.ndarray


def record(
    strategy: Strategy,
    hands: int,
    rules: Rules = Rules(),
    seed: Seed = None,
    bet: Bet = 1,
    *,
    plain: bool = False,
    progress: bool = True,
    quick_shuffle: bool = True,
) -> Record:
    """Play as `simulate` does, with the same arguments, but keep every round.

    Returns a `Record`, with the arrays `.gains`, `.bets` and `.true_counts`. It can
    hold up to 20 million rounds.

    >>> rounds = bj.record(bj.strategy_simple, 1000, seed=1)
    >>> rounds.gains.shape
    (1000,)
    """
    run = _Run(strategy, _as_count(hands), rules, seed, bet)
    if run.hands > MAX_RECORDED:
        raise ValueError(
            f"record keeps at most {MAX_RECORDED:,} hands. "
            "Use simulate, which has no limit."
        )
    kept = Record(np.empty(run.hands), np.empty(run.hands), np.empty(run.hands))
    start = 0
    for batch in run.batches(plain=plain, progress=progress, counting=True):
        end = start + len(batch.gains)
        kept.gains[start:end] = batch.gains * batch.bets
        kept.bets[start:end] = batch.bets
        kept.true_counts[start:end] = batch.true_counts
        start = end
    return kept


def _as_count(hands: int) -> int:
    if not (isinstance(hands, Real) and hands >= 1 and hands % 1 == 0):
        raise ValueError(
            f"The number of hands is a whole number, 1 or more, not {hands!r}."
        )
    return int(hands)


@dataclass
class _Run:
    """What is to be played. It chooses an engine, and yields the rounds in batches."""

    strategy: Strategy
    hands: int
    rules: Rules
    seed: Seed
    bet: Bet

    def __post_init__(self) -> None:
        check_rules(self.rules)
        if not callable(self.bet):
            check_bet(self.bet)
        self.rng = np.random.default_rng(self.seed)

    def batches(
        self, *, plain: bool, progress: bool, counting: bool
    ) -> Iterator[Batch]:
        """Exactly `hands` rounds, from the fast engine if it can play them.

        `counting` asks for the true count before each round. A bet function needs it.
        """
        if plain:
            engine = self._hand_by_hand(counting)
        else:
            try:
                engine = self._with_numpy(counting)
            except NotTabulable as reason:  # its answers do not fit in a table
                message = f"{reason} Playing hand by hand, which is much slower."
                warnings.warn(message, stacklevel=3)
                engine = self._hand_by_hand(counting)

        hands_left = self.hands
        with progress_bar(
            progress, total=self.hands, unit="hand", unit_scale=True
        ) as bar:
            while hands_left > 0:
                batch = next(engine).first(hands_left)
                yield batch
                bar.update(len(batch.gains))
                hands_left -= len(batch.gains)

    def _bet_at(self, true_count: float) -> float:
        return check_bet(self.bet(true_count) if callable(self.bet) else self.bet)

    def _hand_by_hand(self, counting: bool) -> Iterator[Batch]:
        """The plain loop. A batch ends only where a shoe does, or at the last hand."""
        shoe = shoe_for(self.rules, self.rng)
        finite_shoe = shoe if isinstance(shoe, FiniteShoe) else None
        hands_left = self.hands
        while hands_left > 0:
            gains: list[float] = []
            counts = []
            bets = []
            shoe_starts = []
            for played in range(hands_left):
                # An infinite deck is as good as new in every round.
                if finite_shoe is None or finite_shoe.is_spent or played == 0:
                    if played >= PLAIN_BATCH:
                        break
                    shoe_starts.append(played)
                if counting:
                    count = finite_shoe.true_count if finite_shoe else 0.0
                    counts.append(count)
                    bets.append(self._bet_at(count))
                gains.append(play_hand(shoe, self.strategy, 1, self.rules))
            hands_left -= len(gains)
            yield Batch(
                gains=np.array(gains),
                shoe_starts=np.array(shoe_starts),
                true_counts=np.array(counts) if counting else None,
                bets=np.array(bets, dtype=float) if counting else self._bet_at(0.0),
            )

    def _with_numpy(self, counting: bool) -> Iterator[Batch]:
        """The fast engine. Raises NotTabulable if a table cannot hold the answers."""
        self._check_that_bets_repeat()
        plans = make_plans(self.strategy, self.rules)

        def ask_again() -> None:
            for plan in plans.values():
                plan.probe()

        if keeps_changing(self.strategy, ask_again):
            raise NotTabulable("The strategy draws random numbers, or keeps state.")
        machine = build_machine(plans, self.rules)
        batches = lockstep.batches(
            machine,
            self.rules,
            self.hands,
            self.rng,
            counting=counting,
        )
        return map(self._with_bets, batches)

    def _check_that_bets_repeat(self) -> None:
        """Ask the bet function about the same counts twice, in opposite orders."""
        bet = self.bet
        if not callable(bet):
            return
        counts = np.linspace(-10, 10, 201).tolist() if self.rules.decks else [0.0] * 201
        going_up = [bet(count) for count in counts]
        going_down = [bet(count) for count in reversed(counts)]
        disagrees = going_up != going_down[::-1]
        if disagrees or keeps_changing(bet, lambda: list(map(bet, counts))):
            raise NotTabulable("The bet function is random, or keeps state.")

    def _with_bets(self, batch: Batch) -> Batch:
        if not callable(self.bet) or batch.true_counts is None:
            return batch._replace(bets=self._bet_at(0.0))
        # Many rounds have the same count, so the function is asked once about each.
        counts, which_count = np.unique(batch.true_counts, return_inverse=True)
        bets = np.array([self._bet_at(count) for count in counts.tolist()], dtype=float)
        return batch._replace(bets=bets[which_count])
