"""What a release promises, as plain data. `tests/data/released/format_1` holds these as they were at commit b85c114."""

import argparse
import dataclasses
import hashlib
import importlib
import inspect
from functools import cached_property

from helpers import blackjack as bj
from helpers import qwixx, war
from simgames import cli

PACKAGES = ["helpers.war", "helpers.blackjack", "helpers.qwixx", "helpers.display", "helpers.checks"]
# Notebooks, stored files and the reference name these too, though no `__all__` lists them.
ALSO_PUBLIC = {
    "helpers.qwixx.house": "random default greedy tidy thrifty planner champion LADDER leftmost_moves",
    "helpers.checks.strategy": "GRADING_GAMES",
    "helpers.checks.stand_ins": "before as_plain engine_game legal_marks play_roll",
}


def parameters(function):
    """Each parameter's name, kind and default. The default is None where there is none, and otherwise its repr."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def _members(kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    found = dict.fromkeys([*fields, *getattr(kind, "_fields", ())])
    for owner in kind.__mro__:
        for name, member in vars(owner).items() if owner.__module__.startswith("helpers") else ():
            if inspect.isfunction(member):
                found.setdefault(name, parameters(member))
            elif isinstance(member, property | cached_property):
                found.setdefault(name, None)
    return {name: value for name, value in found.items() if not name.startswith("_")}


def public_names():
    """Every public name, with its parameters if it can be called."""
    listed = {package: importlib.import_module(package).__all__ for package in PACKAGES}
    listed |= {module: names.split() for module, names in ALSO_PUBLIC.items()}
    found = {}
    for module, names in listed.items():
        for name in names:
            thing = getattr(importlib.import_module(module), name)
            is_our_class = inspect.isclass(thing)
            found[f"{module}.{name}"] = parameters(thing) if inspect.isfunction(thing) or is_our_class else None
            for member, value in _members(thing).items() if is_our_class else ():
                found[f"{module}.{name}.{member}"] = value
    return found


def command_options():
    """The arguments and flags of each `simgames` command."""
    commands = next(a for a in cli._parser()._actions if isinstance(a, argparse._SubParsersAction)).choices
    return {
        name: [word for action in command._actions for word in action.option_strings or [action.dest]]
        for name, command in commands.items()
    }


def _war_games():
    for seed in range(100):
        deal = war.deal(6, ranks=9, repeats=seed % 2 == 0, seed=seed)
        for game in war.play(*deal), war.play(*deal, ties="pot"), war.play_household(seed, seed % 2 == 0):
            yield game.outcome, game.counts, game.cycle_start, tuple(game.position(game.rounds))


def _blackjack_games():
    yield bj.shuffle_decks(2, seed=1), bj.infinite_shoe(1)(600)
    for rules in bj.Rules(), bj.CASINO, bj.Rules(decks=1, hits_soft_17=True, natural_pays=1.2):
        chart = bj.best_strategy(rules)
        yield sorted(chart.table.items())
        for strategy in chart, bj.strategy_simple, bj.strategy_dealer:
            shoe = bj.shoe_for(rules, seed=2)
            yield [bj.play_hand(shoe, strategy, rules=rules) for _ in range(200)]
            for plain, hands in (False, 20_000), (True, 500):
                yield bj.record(strategy, hands, rules, seed=3, plain=plain).gains.round(3).tolist()
                yield f"{bj.simulate(strategy, hands, rules, seed=4, plain=plain).mean:.6f}"


def _qwixx_games():
    ladder = [getattr(qwixx.house, name) for name in ALSO_PUBLIC["helpers.qwixx.house"].split()[:7]]
    for seed in range(28):
        players = [ladder[(seed + seat) % 7] for seat in range(2 + seed % 4)]
        game = qwixx.play_game(players, seed=seed, first=seed % 2)
        yield [tuple(dice) for dice in game.rolls], [tuple(sheet) for sheet in game.sheets], game.scores
        yield [[str(mark) for mark in move.marks] for move in qwixx.Table("ab", seed=seed).turns[0].moves]
    yield qwixx.compare(qwixx.house.tidy, qwixx.house.thrifty, 100, seed=5).scores.tolist()


SEEDED_GAMES = {"war": _war_games, "blackjack": _blackjack_games, "qwixx": _qwixx_games}


def seeded_digest(game):
    return hashlib.sha256(repr(list(SEEDED_GAMES[game]())).encode()).hexdigest()
