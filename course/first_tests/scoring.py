"""The value of a blackjack hand. This version has a bug, for chapter 4."""


def hand_value(cards):
    value = sum(cards)
    if 1 in cards and value < 11:
        value += 10
    if value > 21:
        return 0
    if value == 21 and len(cards) == 2:
        return 21.5
    return value
