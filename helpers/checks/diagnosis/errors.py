"""Hints from an error's message. A message that is not listed here gets no hint."""

import ast
import builtins
import difflib
import linecache
import re
import traceback
from collections.abc import Iterable

from ...coming_back import RUN_ABOVE
from .source import Code, names_read

NUMBER = r"'(?:int|float|numpy\.\w+\d)'"
# The last line of a traceback, as a pattern, and what it means. `{0}` is the pattern's first group.
MEANINGS = [
    (
        r'can only concatenate str \(not "(?:int|float)"\)',
        '`+` cannot join text to a number. Put the number in an f-string, such as f"total {{total}}".',
    ),
    (
        r'can only concatenate list \(not "(?:int|float|str|numpy\.\w+\d)"\)',
        "The left side of `+` is a list, and the right side is not. To add one item to a list, put it in square "
        "brackets: `cards + [card]`. If you meant arithmetic, find out why the left side is a list.",
    ),
    (
        r'can only concatenate (list|tuple) \(not "(list|tuple)"\)',
        "`+` cannot join a {0} to a {1}. Turn one into the other first, with `list(...)` or `tuple(...)`.",
    ),
    (
        r'can only concatenate tuple \(not "int"\)',
        "`+` joins a tuple only to another tuple. A tuple of one item needs a comma: `cards + (card,)`.",
    ),
    (
        rf"for \+=?: {NUMBER} and 'list'",
        "A number and a list are being added. To join one item to a list, put it in square brackets: `[card] + cards`. "
        "If this comes from `sum`, there is a list inside the list, as after `cards.append([5])`.",
    ),
    (
        rf"unsupported operand .*: (?:'list' and {NUMBER}|{NUMBER} and 'list')",
        "This does arithmetic on a whole list. Use one of its items, or its `sum` or `len`."
        " (For NumPy's arithmetic, it must be an array.)",
    ),
    (
        rf"'str' and {NUMBER}|{NUMBER} and 'str'",
        'One side is text and the other is a number. "7" is text, and int("7") is the number 7.',
    ),
    (r"for \^: |'bitwise_xor'", "`^` is not a power in Python. Write `x ** 2` for x squared."),
    (
        rf"{NUMBER} object is not callable",
        "A number is followed by parentheses, so Python tries to call it. To multiply, write the star: "
        "`n * (n + 1)`. It also happens when a variable has the name of a function, such as `sum` or `max`.",
    ),
    (
        r"'(list|dict|tuple|str|bool|numpy\.ndarray)' object is not callable",
        "A {0} is followed by parentheses, as if it were a function. To pick an item, use square brackets. "
        "To read an attribute, use no brackets at all.",
    ),
    (
        r"'(?:builtin_function_or_method|function|method)' object is not subscriptable",
        "A function is followed by square brackets. To call it, use parentheses.",
    ),
    (
        r"TypeError: .*'(?:builtin_function_or_method|function|method)'",
        "A function is used where its result is needed. To call it, add parentheses and its arguments.",
    ),
    (
        r"'NoneType' object is not callable",
        "Something that should be a function is None. A function that builds a function must `return` it.",
    ),
    (
        r"'NoneType'|\(not \"NoneType\"\)",
        "A value here is None. A function gives None when it ends without reaching a `return`, as when its loop runs "
        "out of items first. So do `append` and `sort`.",
    ),
    (
        r"(\w+)\(\) missing \d+ required positional arguments?: (.*)",
        "The call of `{0}` leaves out {1}. Compare the call with the `def` line.",
    ),
    (
        r"(\w+)\(\) takes .* positional arguments? but (\d+) (?:was|were) given",
        "`{0}` is given too many arguments. Several cards go in one list. Compare the call with an earlier example.",
    ),
    (
        r"(tuple|list|set) expected at most 1 argument",
        "`{0}(...)` converts one list at a time. To make a pair, write two values with a comma between them.",
    ),
    (
        r"\.append\(\) takes exactly one argument \((?!0)",
        "`append` adds one item, and it was given several. To add them as one tuple, use a second pair of "
        "parentheses: `items.append((a, b))`.",
    ),
    (
        r"unhashable type: '(?:list|numpy\.ndarray)'",
        "A list cannot be a dictionary's key or go in a set, even inside a tuple. Use `tuple(...)` on each list.",
    ),
    (
        rf"{NUMBER} object is not iterable|'numpy\.int\d+' object is not iterable",
        "A single number is used where several values are needed. To repeat n times, loop over `range(n)`. "
        "To make a list of one number, put it in square brackets.",
    ),
    (
        rf"{NUMBER} object is not subscriptable|invalid index to scalar|object of type {NUMBER} has no len",
        "This is a single number, but the line treats it as a list.",
    ),
    (
        r"cannot unpack non-iterable|(?:too many|not enough) values to unpack",
        "The number of names on the left of `=`, or after `for`, is not the number of values that they are given.",
    ),
    (
        r"'float' object cannot be interpreted as an integer|indices must be integers.*not float|slice indices must",
        "A position or a count must be a whole number. `/` always gives a decimal, and `//` gives a whole number.",
    ),
    (
        r"(?:list|tuple|string) indices must be integers.*not '?(\w+)",
        "The square brackets need a position, such as 0, and they were given a {0}. "
        "Is the thing before the brackets what you think it is?",
    ),
    (
        r"'tuple' object (?:does not support item|has no attribute '(?:append|pop|sort|remove|extend)')",
        "A tuple cannot be changed. `list(...)` makes a list of the same items, which can.",
    ),
    (
        r"not supported between instances of '(list|tuple)' and 'int'|between instances of 'int' and '(list|tuple)'",
        "A number is compared with a whole {0}. Pick one item from it, or use its `len` or its `sum`.",
    ),
    (
        r"'list' object has no attribute '(mean|std|sum|max|min|cumsum)'",
        "A list has no `.{0}()`; only an array has. `np.{0}(values)` works on both.",
    ),
    (
        r"'list' object has no attribute '(?:add|push)'",
        "To add an item to a list, use `append`.",
    ),
    (
        r"'dict' object has no attribute '(\w+)'",
        'This is a dictionary, and it has no `.{0}`. Its entries are read and set with square brackets: `d["key"]`.',
    ),
    (
        r"'((?!NoneType)[A-Z]\w+)' object is not (?:subscriptable|iterable)",
        "A {0} is not a list or a dictionary. Read its parts with a dot.",
    ),
    (r"FrozenInstanceError", "A frozen dataclass cannot be changed. `replace` makes a changed copy."),
    (
        r"The truth value of an array|only .*arrays can be converted to Python scalars",
        "`if`, `and`, `or`, `max`, `min` and `int` need one value, and were given a whole array. Use "
        "`np.where(condition, a, b)`, `&`, `|`, `np.maximum` or `np.minimum`, which work on each element. "
        "With `&` and `|`, put parentheses around each comparison.",
    ),
    (
        r"could not be broadcast together with shapes (\S+) (\S+)",
        "Arrays of the shapes {0} and {1} do not fit together. Print each array's `.shape`, and check each `axis=`.",
    ),
    (r"AxisError", "The array has no such axis. Print its `.shape`: an earlier step may be missing its `axis=`."),
    (
        r"(min|max)\(\) (?:arg is an empty sequence|iterable argument is empty)",
        "`{0}` was given an empty list. Deal with the empty case first, with an `if`.",
    ),
    (
        r"invalid literal for int\(\) with base 10: (.*)",
        "`int` works only on digits, and it was given {0}. Deal with that text before you reach `int`.",
    ),
    (
        r"Cards come in a list",
        "This function takes several cards, and was given one number. For a tuple of one card, write `(card,)`, "
        "with its comma. For a list of one card, write `[card]`.",
    ),
    (
        r"\[.*\] is not a blackjack card",
        "There is a list inside the list of cards. `shoe(1)` gives a list, so join it on with `+`, not `append`.",
    ),
    (
        r"pile is empty, so there is no card",
        "A round was played after one pile had run out. Before each round, check that both piles still have cards.",
    ),
    (
        r"object of type 'itertools\.(\w+)' has no len",
        "`{0}` hands out its items one at a time, so it has no length. Put `list(...)` around it first.",
    ),
    (r"pop from empty list", "The list is empty by the time that `pop` is called."),
    (
        r"IndexError: (?:list|tuple|string) (?:assignment )?index out of range",
        "This line asks for a position that does not exist. The last position is `len(items) - 1`, "
        "and an empty list has no positions at all.",
    ),
    (
        r"KeyError: (.*)",
        "The dictionary has no key {0}. Check the spelling. If it may be missing, test with `in` first, "
        "or use `.get(key, default)`.",
    ),
    (r"ZeroDivisionError", "For this input, the number that you divide by is 0."),
    (
        r"RecursionError",
        "The function has called itself more often than Python allows. It needs a case that returns without another "
        "call, and every call must come closer to that case without jumping over it. If it does that, but needs "
        "thousands of calls, use a loop.",
    ),
]


def _near_miss(name: str, known: Iterable[str]) -> str:
    by_lowercase = {other.lower(): other for other in known if other != name}
    close = difflib.get_close_matches(name.lower(), by_lowercase, n=1, cutoff=0.75)
    return by_lowercase[close[0]] if close else ""


def _name_hint(error: NameError, codes: list[Code]) -> str:
    name = error.name or ""
    if name in ("true", "false", "none"):
        return f"Python writes this with a capital letter: `{name.capitalize()}`."
    for function in (inner for code in codes for inner in code.find(ast.FunctionDef) if inner is not code.tree):
        if name in (parameter.arg for parameter in function.args.args):
            return (
                f"`{name}` exists only inside `{function.name}`. To hand back or pass on that function itself, "
                f"write `{function.name}` without parentheses."
            )
    if codes and name not in names_read(*(code.tree for code in codes)):
        return f"This may not be your mistake: `{name}` comes from a cell above, which has not been run. {RUN_ABOVE}"
    known = {*codes[0].notebook, *(name for code in codes for name in code.local_names)} if codes else set()
    parameters = " and ".join(f"`{parameter}`" for parameter in codes[0].parameters) if codes else ""
    given = f" Your function is given {parameters}." if parameters else ""
    if close := _near_miss(name, known):
        return f"Nothing is called `{name}`, but there is a `{close}`. Is that the one that you mean?{given}"
    return (
        f"Nothing is called `{name}` here. Check the spelling.{given} If the name is right, the cell that makes it has "
        "not been run, or is further down."
    )


def _unbound_hint(name: str, codes: list[Code]) -> str:
    """Python gives one message for three mistakes: hiding a function, hiding an outer name, and reading too early."""
    calls = [ast.unparse(call.func) for code in codes for call in code.find(ast.Call)]
    if name in calls and hasattr(builtins, name):
        return f"Your variable `{name}` hides Python's own function `{name}`. Give the variable another name."
    if any(code.inner_function_assigns(name) for code in codes):
        return (
            f"The inner function assigns to `{name}`. That makes a second `{name}`, with no value yet, which hides "
            "the outer one. Keep what must be remembered in a list, and change the list with `pop` or `append`."
        )
    return (
        f"`{name}` is read before this function has given it a value. Give it a starting value first, on every path. "
        f"A `{name}` outside the function does not count: pass it in as an argument."
    )


def _called_attribute(error: BaseException) -> str:
    """`game.rounds`, if the call that failed was `game.rounds()`. Otherwise the empty string."""
    for place in traceback.extract_tb(error.__traceback__)[-1:]:
        line = linecache.getline(place.filename, place.lineno or 0).encode()  # Python counts columns in bytes
        call = line[place.colno : place.end_colno].decode(errors="replace")
        if re.fullmatch(r".+\.\w+\(\)", call):
            return call.removesuffix("()")
    return ""


def _value_given_as_key(codes: list[Code]) -> str:
    """The line, if `key=` is given a calculation, or the result of one of Python's own functions."""
    for code in codes:
        for call in code.find(ast.Call):
            for value in (keyword.value for keyword in call.keywords if keyword.arg == "key"):
                is_a_result = isinstance(value, ast.Call) and ast.unparse(value.func) in vars(builtins)
                if is_a_result or isinstance(value, ast.BinOp | ast.Compare):
                    return code.quote(call)
    return ""


def error_hint(error: BaseException, codes: list[Code]) -> str:
    last_line = f"{type(error).__name__}: {str(error)[:400]}"
    if isinstance(error, UnboundLocalError) and (quoted := re.search(r"'(\w+)'", last_line)):
        return _unbound_hint(quoted[1], codes)
    if isinstance(error, NameError) and error.name:
        return _name_hint(error, codes)
    if "object is not callable" in last_line and (key := _value_given_as_key(codes)):
        return f"In {key}, `key=` gets a value, and it needs a function: a name with no parentheses, or a `lambda`."
    if "object is not callable" in last_line and (attribute := _called_attribute(error)):
        return f"`{attribute}` is an attribute, and not a method. Read it without the parentheses."
    for pattern, meaning in MEANINGS:
        if found := re.search(pattern, last_line):
            return meaning.format(*filter(None, found.groups()))
    if isinstance(error, AttributeError) and error.name:
        close = _near_miss(error.name, dir(error.obj))
        advice = f"Do you mean `.{close}`?" if close else "Check what the value before the dot really is."
        return f"The value before the dot is a {type(error.obj).__name__}, which has no `.{error.name}`. {advice}"
    return ""
