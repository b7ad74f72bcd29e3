"""What a Qwixx strategy does in the games that it loses to thrifty."""

from collections.abc import Callable

import numpy as np

from .. import qwixx
from ..qwixx import Game, Move, Sheet, Strategy, Turn, house

MEASURES: dict[str, Callable[[Sheet], int]] = {
    "penalties": lambda sheet: sheet.penalties,
    "boxes skipped": lambda sheet: sheet.skipped,
    "rows locked": lambda sheet: len(sheet.locks),
}


def habits_table(games: list[Game], losses: int) -> str:
    """The loser's sheets beside the winner's. `games` are those that were kept, out of `losses` in all."""
    how_many = f"{len(games)} of {losses}" if len(games) < losses else f"{losses}"
    heading = f"In {how_many} losses to thrifty"
    lines = [f"{heading:34}{'you':>5}{'thrifty':>9}"]
    losers_sheets = [min(game.sheets, key=lambda sheet: sheet.score) for game in games]
    winners_sheets = [max(game.sheets, key=lambda sheet: sheet.score) for game in games]
    for label, measure in MEASURES.items():
        mine = np.mean([measure(sheet) for sheet in losers_sheets])
        theirs = np.mean([measure(sheet) for sheet in winners_sheets])
        lines.append(f"  {label + ' per game':30}{mine:7.1f}{theirs:9.1f}")
    return "\n".join(lines)


def needless_endings(strategy: Strategy, seed: int, games: int = 200) -> float:
    """The share of games against thrifty that the strategy ends while behind, though it could have played on."""
    endings = 0

    def watched(turn: Turn) -> Move:
        nonlocal endings
        move = strategy(turn)
        if turn.ends_game(move) and turn.score_after(move) < turn.opponents[0].score:
            could_play_on = not all(turn.ends_game(other) for other in turn.moves)
            if could_play_on:
                endings += 1
        return move

    qwixx.compare(watched, house.thrifty, games, seed, progress=False)
    return endings / games
