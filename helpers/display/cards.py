"""Playing cards. Our games ignore suits, so the suits drawn here are only decoration."""

from .scene import GOLD, INK, PAPER, Rect, Shape, Text

WIDTH = 56
HEIGHT = 78
SMALL_WIDTH = 30
SMALL_HEIGHT = 40
BLUE = "#27478f"
SUITS = (("♠", INK), ("♥", "#b3141c"), ("♣", INK), ("♦", "#b3141c"))


def card(x: float, y: float, rank: str, suit: int | None, highlight: bool = False) -> list[Shape]:
    """With no suit, a card shows its number twice, like the number cards of a children's deck."""
    halo: list[Shape] = [Rect(x - 4, y - 4, WIDTH + 8, HEIGHT + 8, GOLD, radius=9)] if highlight else []
    if suit is None:
        corner = Text(x + 4, y + 15, rank, min(18, 46 / len(rank)), INK, bold=True)
        middle = Text(x + 32, y + 49, rank, min(36, 58 / len(rank)), BLUE, "middle", bold=True)
        return [*halo, Rect(x, y, WIDTH, HEIGHT, PAPER, INK, radius=6), corner, middle]
    pip, color = SUITS[suit % 4]
    return [
        *halo,
        Rect(x, y, WIDTH, HEIGHT, PAPER, INK, radius=6),
        Text(x + 4, y + 16, rank, min(22, 62 / len(rank)), color, bold=True),
        Text(x + 5, y + 36, pip, 15, color),
        Text(x + 37, y + 57, pip, 34, color, "middle"),
    ]


def small_card(x: float, y: float, rank: str) -> list[Shape]:
    return [
        Rect(x, y, SMALL_WIDTH, SMALL_HEIGHT, PAPER, INK, radius=4),
        Text(x + 3, y + 7, rank, 8, INK),
        Text(x + SMALL_WIDTH / 2, y + 23, rank, 19 if len(rank) == 1 else 16, BLUE, "middle", bold=True),
    ]


def card_back(x: float, y: float, label: str = "?") -> list[Shape]:
    return [
        Rect(x, y, WIDTH, HEIGHT, PAPER, INK, radius=6),
        Rect(x + 4, y + 4, WIDTH - 8, HEIGHT - 8, BLUE, radius=4),
        Text(x + WIDTH / 2, y + HEIGHT / 2, label, min(26, 60 / len(label)), PAPER, "middle", bold=True),
    ]
