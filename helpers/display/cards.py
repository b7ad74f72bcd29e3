"""Playing cards. Our games ignore suits, so the suits drawn here are only decoration."""

from .scene import GOLD, INK, PAPER, Rect, Shape, Text

WIDTH, HEIGHT = 56, 78
SUITS = (("♠", INK), ("♥", "#b3141c"), ("♣", INK), ("♦", "#b3141c"))


def card(x: float, y: float, rank: str, suit: int, highlight: bool = False) -> list[Shape]:
    pip, color = SUITS[suit % 4]
    halo: list[Shape] = [Rect(x - 4, y - 4, WIDTH + 8, HEIGHT + 8, GOLD, radius=9)] if highlight else []
    return [
        *halo,
        Rect(x, y, WIDTH, HEIGHT, PAPER, INK, radius=6),
        Text(x + 4, y + 16, rank, min(22, 62 / len(rank)), color, bold=True),
        Text(x + 5, y + 36, pip, 15, color),
        Text(x + 37, y + 57, pip, 34, color, "middle"),
    ]


def card_back(x: float, y: float, label: str = "?") -> list[Shape]:
    return [
        Rect(x, y, WIDTH, HEIGHT, PAPER, INK, radius=6),
        Rect(x + 4, y + 4, WIDTH - 8, HEIGHT - 8, "#27478f", radius=4),
        Text(x + WIDTH / 2, y + HEIGHT / 2, label, min(26, 60 / len(label)), PAPER, "middle", bold=True),
    ]
