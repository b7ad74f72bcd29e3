"""Small matters of English, for the messages of the widgets and the commands."""


def counted(number: float, noun: str) -> str:
    """A number with its noun, which takes an s unless the number is 1.

    >>> counted(1, "card"), counted(2.5, "point")
    ('1 card', '2.5 points')
    """
    if number == 1:
        return f"1 {noun}"
    return f"{number:g} {noun}s"
