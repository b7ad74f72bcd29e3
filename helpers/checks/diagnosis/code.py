"""Hints from the answer's code. Each function here looks for one mistake, and describes the first that it finds.

They are asked only about an answer that has failed, and each looks for something that right code does not contain.
"""

import ast
import re
from collections.abc import Callable, Iterator
from types import FunctionType

from .source import LOOPS, Code, always_leaves, assigned_name, names_read, own_nodes

CHANGE_IN_PLACE = {"append", "extend", "insert", "sort", "reverse", "remove", "clear", "update", "add", "shuffle"}
# Functions whose only effect is their result: Python's own, and those of the course.
ONLY_RETURN = {"sorted", "sum", "max", "min", "len", "int", "abs", "round", "list", "tuple", "replace", "draw", "hit"}
ONLY_RETURN |= {"add_mark", "add_penalty", "play_roll", "double_down"}
MAY_BE_IGNORED = {"dealer_face_up"}  # every strategy is given it, and a right one need not look at it

Hints = Iterator[str]

NEW_GENERATOR = re.compile(r"rng = [\w.]*default_rng\((?!rng\)).*\)")


def _method_called(node: ast.AST | None) -> str:
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if ast.unparse(owner) not in ("np", "numpy"):
            return method
    return ""


def _return_in_loop(code: Code) -> Hints:
    for loop in code.find(LOOPS):
        inside = list(own_nodes(loop))
        returns = [node for node in inside if isinstance(node, ast.Return)]
        if returns and always_leaves(loop.body) and not any(isinstance(node, ast.Continue) for node in inside):
            last = max(returns, key=lambda node: node.lineno)
            yield (
                f"The loop never gets past its first turn, because {code.quote(last)} is inside it and `return` ends "
                "the function at once. Put that `return` after the loop, indented only as far as the loop's first line."
            )


def _or_with_a_constant(code: Code) -> Hints:
    for node in code.find(ast.BoolOp):
        first, *others = node.values
        constants = [other for other in others if isinstance(other, ast.Constant) and other.value]
        if isinstance(first, ast.Compare) and constants and not isinstance(constants[0].value, bool):
            word = "or" if isinstance(node.op, ast.Or) else "and"
            constant = ast.unparse(constants[0])
            yield (
                f"In {code.quote(node)}, the part `{word} {constant}` is not compared with anything, and by itself "
                f"it always counts as true. Write a whole comparison on each side of `{word}`, or use `in` with a list."
            )


def _always_true_or(code: Code) -> Hints:
    for node in code.find(ast.BoolOp):
        match node:
            case ast.BoolOp(
                ast.Or(), [ast.Compare(a, [ast.NotEq()], [one]), ast.Compare(b, [ast.NotEq()], [other])]
            ) if ast.dump(a) == ast.dump(b) and ast.dump(one) != ast.dump(other):
                yield (
                    f"{code.quote(node)} is true whenever the two values on the right differ, since nothing can equal "
                    "both. To say that it is neither of them, join the two tests with `and`."
                )


def _result_of_a_change(code: Code) -> Hints:
    for node in code.find(ast.Assign | ast.Return):
        if (method := _method_called(node.value)) in CHANGE_IN_PLACE:
            yield (
                f"`{method}` changes the value before the dot, and gives back None, so {code.quote(node)} "
                f"passes on None. Call `{method}` on a line of its own, or build a new value."
            )


def _result_thrown_away(code: Code) -> Hints:
    for node in code.find(ast.Expr):
        match node.value:
            case ast.Compare() | ast.Call(func=ast.Name(id="refuses" | "isclose")) if code.is_test:
                yield f"{code.quote(node)} gives True or False, and nothing looks at it. Put `assert` in front of it."
            case ast.Compare(ops=[ast.Eq()]):
                yield f"{code.quote(node)} only compares. To give a name a value, use a single `=`."
            case ast.Call(func=ast.Name(id=name)) if name in ONLY_RETURN and not code.is_test:
                yield (
                    f"`{name}` returns a new value, but {code.quote(node)} "
                    "throws the new value away. Keep it with `=`, or `return` it."
                )
            case ast.BinOp() | ast.Compare():
                yield f"{code.quote(node)} works out a value and throws it away. Keep it with `=`, or `return` it."


def _swapped_plus_equals(code: Code) -> Hints:
    for node in code.find(ast.Assign):
        if isinstance(node.value, ast.UnaryOp) and isinstance(node.value.op, ast.UAdd):
            yield f"{code.quote(node)} replaces the old value. To add to it, the plus comes first: `+=`."


def _caret_for_a_power(code: Code) -> Hints:
    for node in code.find(ast.BinOp):
        if isinstance(node.op, ast.BitXor) and ast.unparse(node.right) in ("2", "3", "0.5"):
            yield f"In {code.quote(node)}, `^` is not a power. Python writes x squared as `x ** 2`."


def _joins_masks(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr)


def _masks_without_parentheses(code: Code) -> Hints:
    for node in code.find(ast.Compare):
        left = node.left
        right = node.comparators[0]
        # Python keeps no parentheses in the tree, so `(a | b) == c` differs from `a | b == c` only in where `a` starts.
        is_bare_on_the_left = _joins_masks(left) and left.col_offset == node.col_offset
        is_bare_on_the_right = _joins_masks(right) and (
            len(node.ops) > 1 or right.end_col_offset == node.end_col_offset
        )
        tests_a_bit = ast.unparse(left).endswith("& 1")  # `number & 1 == 0` is right code
        if (is_bare_on_the_left and not tests_a_bit) or is_bare_on_the_right:
            yield f"In {code.quote(node)}, Python does the `&` or `|` first. Put parentheses around each comparison."


def _assert_of_a_tuple(code: Code) -> Hints:
    for node in code.find(ast.Assert):
        if isinstance(node.test, ast.Tuple):
            yield f"{code.quote(node)} asserts a tuple, which always counts as true. Remove the outer parentheses."


def _card_for_a_list_of_one(code: Code) -> Hints:
    for node in code.find(ast.Compare):
        if re.fullmatch(r"\w*shoe\(1\) [=!<>]=? \d+", ast.unparse(node)):
            yield f"{code.quote(node)} compares a list with a number. `shoe(1)` gives a list of one card, such as [9]."


def _cards_for_a_value(code: Code) -> Hints:
    calls = [(ast.unparse(node.func).removeprefix("bj."), node) for node in code.find(ast.Call)]
    hands = {ast.unparse(call.args[0]) for name, call in calls if name in ("hand_value", "sum", "len") and call.args}
    reassigned = {assigned_name(node) for node in code.find(ast.Assign)}
    for name, call in calls:
        if name == "winnings" and {*map(ast.unparse, call.args)} & ({*hands, "mine"} - reassigned):
            yield f"{code.quote(call)} gives `winnings` a list of cards. It takes the hands' values: use `hand_value`."


def _names_a_function(node: ast.expr, code: Code) -> bool:
    is_global = isinstance(node, ast.Name) and node.id not in code.local_names
    return is_global and isinstance(code.notebook.get(ast.unparse(node)), FunctionType)


def _function_not_called(code: Code) -> Hints:
    for node in code.find(ast.Compare):
        for side in node.left, *node.comparators:
            if _names_a_function(side, code):
                yield f"{code.quote(node)} compares the function `{side.id}` itself. To use its result, call it."
    for node in code.find(ast.If | ast.While | ast.IfExp):
        test = node.test.operand if isinstance(node.test, ast.UnaryOp) else node.test  # with or without `not`
        if _names_a_function(test, code):
            yield (
                f"{code.quote(test)} tests the function `{ast.unparse(test)}` itself, which always counts as true. "
                "To use its result, call it, with parentheses and its arguments."
            )


def _inner_function_called(code: Code) -> Hints:
    needing_arguments = {
        node.name for node in code.find(ast.FunctionDef) if len(node.args.args) > len(node.args.defaults)
    }
    for node in code.find(ast.Return):
        match node.value:
            case ast.Call(func=ast.Name(id=name), args=[], keywords=[]) if name in needing_arguments - {code.tree.name}:
                yield f"{code.quote(node)} calls `{name}`. To return the function itself, leave out the parentheses."


def _is_a_fresh_start(statement: ast.stmt) -> bool:
    """Is this `x = 0`, `x = []` or `x = {}`?"""
    return isinstance(statement, ast.Assign) and ast.unparse(statement.value) in ("0", "[]", "{}")


def _adds_to(node: ast.AST, name: str) -> bool:
    match node:
        case ast.AugAssign(target=ast.Name(id=target)) | ast.Subscript(value=ast.Name(id=target), ctx=ast.Store()):
            return target == name
        case ast.Call(func=ast.Attribute(value=ast.Name(id=target), attr="append")):
            return target == name
        case ast.Assign(value=value):
            return assigned_name(node) == name and name in names_read(value)
    return False


def _is_a_total(name: str, code: Code) -> bool:
    """Right code may keep only a loop's last value, to compare it with something. A total is returned, or divided."""
    uses = [*code.find(ast.Return), *(node for node in code.find(ast.BinOp) if isinstance(node.op, ast.Div))]
    return name in names_read(*uses) and name not in names_read(*code.find(ast.Compare))


def _total_lost_in_loop(code: Code) -> Hints:
    """A running total that starts again on each turn, or that each turn replaces."""
    for place, loop in enumerate(code.tree.body):
        if not isinstance(loop, LOOPS):
            continue
        used_afterward = names_read(*code.tree.body[place + 1 :])
        started = {assigned_name(earlier) for earlier in code.tree.body[:place] if _is_a_fresh_start(earlier)}
        for statement in loop.body:
            name = assigned_name(statement)
            if name not in used_afterward:
                continue
            grows = any(_adds_to(node, name) for node in own_nodes(loop))
            if _is_a_fresh_start(statement) and grows:
                yield (
                    f"{code.quote(statement)} is inside the loop, so `{name}` starts again on every turn. "
                    "Move that line above the loop."
                )
            elif name in started and not grows and name not in names_read(loop) and _is_a_total(name, code):
                yield (
                    f"{code.quote(statement)} replaces `{name}` on every turn of the loop, so only the last turn "
                    f"counts. To build it up, add to `{name}`."
                )


def _shrinks_while_looping(code: Code) -> Hints:
    for loop in code.find(ast.For):
        inside = list(own_nodes(loop))
        if any(isinstance(node, ast.Break | ast.Return) for node in inside):
            continue
        for node in inside:
            match node:
                case ast.Call(func=ast.Attribute(value=owner, attr="remove" | "pop")):
                    if ast.unparse(owner) == ast.unparse(loop.iter):
                        yield (
                            f"{code.quote(node)} takes items out of the list that the loop is going through, which "
                            "makes the loop skip items. Build a new list instead."
                        )


def _condition_never_changes(code: Code) -> Hints:
    for loop in code.find(ast.While):
        watched = names_read(loop.test) & code.local_names
        inside = [node for statement in loop.body for node in ast.walk(statement)]
        can_leave = any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in inside)
        calls = [node for node in [*inside, *ast.walk(loop.test)] if isinstance(node, ast.Call)]
        touched = {node.id for node in inside if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
        touched |= names_read(*(call.func for call in calls), *(node for node in inside if isinstance(node, ast.Call)))
        touched |= names_read(*(node for node in inside if isinstance(node, ast.Subscript | ast.Attribute)))
        if watched and not can_leave and not watched & touched:
            yield f"Nothing inside the loop {code.quote(loop)} changes what it tests, so once it starts it never ends."


def _line_after_return(code: Code) -> Hints:
    for block in code.find(ast.FunctionDef | ast.If | LOOPS):
        for statement, following in zip(block.body, block.body[1:]):
            if isinstance(statement, ast.Return) and not isinstance(following, ast.Raise):
                yield f"{code.quote(following)} never runs, because the `return` above it ends the function."


def _compared_with_its_alias(code: Code) -> Hints:
    for assignment in code.find(ast.Assign):
        if not isinstance(assignment.value, ast.Name | ast.Subscript) or ":" in ast.unparse(assignment.value):
            continue
        both = {assigned_name(assignment), ast.unparse(assignment.value)}
        for node in code.find(ast.Assert):
            match node.test:
                case ast.Compare(one, [ast.Eq()], [other]) if {ast.unparse(one), ast.unparse(other)} == both:
                    yield (
                        f"{code.quote(assignment)} does not copy, so {code.quote(node)} compares a list with itself, "
                        "which cannot fail. Make the copy with `list(...)`."
                    )


def _seed_restarted_in_loop(code: Code) -> Hints:
    for loop in code.find(LOOPS):
        for node in own_nodes(loop):
            if isinstance(node, ast.Call) and re.search(r"default_rng\((seed=)?\d+\)$", ast.unparse(node)):
                yield (
                    f"{code.quote(node)} starts again from the same seed on every turn of the loop, so every turn "
                    "gets the same numbers. Make the generator once, above the loop."
                )


MISTAKES: list[Callable[[Code], Hints]] = [
    _return_in_loop,
    _or_with_a_constant,
    _always_true_or,
    _result_of_a_change,
    _result_thrown_away,
    _swapped_plus_equals,
    _caret_for_a_power,
    _masks_without_parentheses,
    _assert_of_a_tuple,
    _card_for_a_list_of_one,
    _cards_for_a_value,
    _function_not_called,
    _inner_function_called,
    _total_lost_in_loop,
    _shrinks_while_looping,
    _condition_never_changes,
    _line_after_return,
    _compared_with_its_alias,
    _seed_restarted_in_loop,
]


def code_hint(codes: list[Code]) -> str:
    return next((hint for code in codes for mistake in MISTAKES for hint in mistake(code)), "")


def unused_argument(code: Code) -> str:
    """Right code may ignore an argument too, so this is a remark and not a diagnosis."""
    unused = [name for name in code.parameters if name not in names_read(code.tree) | MAY_BE_IGNORED]
    return f"Your function never uses its argument `{unused[0]}`." if unused else ""


def generator_thrown_away(code: Code) -> str:
    """Such an answer is right on average, so no case can show it. A function may make one if it was given None."""
    nodes = list(own_nodes(code.tree))
    if "rng" in code.parameters and not any(re.match(r"rng (is|==) None|not rng$", ast.unparse(n)) for n in nodes):
        for node in nodes:
            if isinstance(node, ast.Assign) and NEW_GENERATOR.fullmatch(ast.unparse(node)):
                return (
                    f"{code.quote(node)} throws away the generator that your function was given. So the same seed no "
                    "longer gives the same results. Delete that line."
                )
    return ""


def rounds_down(code: Code) -> str:
    for node in code.find(ast.BinOp):
        if isinstance(node.op, ast.FloorDiv):
            return f"In {code.quote(node)}, `//` rounds down. `/` keeps the fraction."
    return ""


def calls_round(code: Code) -> bool:
    return any(ast.unparse(call.func).endswith("round") for call in code.find(ast.Call))


def why_none(code: Code, printed: str) -> str:
    """Why a function gave None. One that says `return None` meant to, and gets no hint."""
    returns = [node for node in own_nodes(code.tree) if isinstance(node, ast.Return)]
    if any(node.value is None or ast.unparse(node.value) == "None" for node in returns):
        return ""
    if always_leaves(code.tree.body):
        printing = [node for node in returns if node.value and ast.unparse(node.value).startswith("print(")]
        return f"`print` gives None, so {code.quote(printing[0])} returns None. Remove the `print`." if printing else ""
    if printed:
        return "It printed something, but print is not return: the caller gets None. Hand the value back with `return`."
    if not returns:
        return f"`{code.tree.name}` has no `return` of its own, so it gives None."
    return "There is a path through the function that reaches its end without a `return`, and that gives None."


def how_it_changed(code: Code) -> str:
    """Which line lets a function change its argument, where a line shows it."""
    for node in code.find(ast.Assign):
        source = ast.unparse(node.value)
        for name in code.parameters:
            if source == name:
                return (
                    f"{code.quote(node)} does not copy: both names now point to the same object. "
                    f"`list({name})` copies a list, and `dict({name})` copies a dictionary."
                )
            if source in (f"dict({name})", f"list({name})", f"{name}.copy()", f"{name}[:]"):
                copy = assigned_name(node)
                inner = [n for n in code.find(ast.Call | ast.AugAssign) if ast.unparse(n).startswith(f"{copy}[")]
                if inner:
                    return (
                        f"{code.quote(node)} copies only the outside. What is inside is still shared with the "
                        f"original, and {code.quote(inner[0])} changes it. Put a new value in the copy instead."
                    )
    for node in code.find(ast.Call | ast.AugAssign | ast.Assign):
        if _object_changed_by(node) in code.parameters:
            return f"{code.quote(node)} changes the caller's own object. Work on a copy, or build a new value."
    return ""


def _object_changed_by(node: ast.AST) -> str:
    """`x`, for `x.append(1)`, `x[0] = 1`, `x[0] += 1` or `x += [1]`."""
    match node:
        case ast.Call(func=ast.Attribute(value=changed, attr=method)) if method in {*CHANGE_IN_PLACE, "pop"}:
            return ast.unparse(changed).split("[")[0]
        case ast.AugAssign(target=ast.Subscript() as changed) | ast.Assign(targets=[ast.Subscript() as changed]):
            return ast.unparse(changed).split("[")[0]
        case ast.AugAssign(target=ast.Name(id=name), value=ast.List()):
            return name
    return ""


def unfinished_line(code: Code) -> str:
    """A `raise NotImplementedError` that is left in a function which has other code too."""
    work = [s for s in code.tree.body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
    for node in code.find(ast.Raise):
        if "NotImplementedError" in ast.unparse(node) and len(work) > 1:
            return f"The line {code.quote(node)} is still there, and stops your function. Delete it."
    return ""


def has_dots(code: Code) -> bool:
    """Does the function still hold the `...` that a task's starter code has in place of the reader's part?"""
    return any(node.value is ... for node in code.find(ast.Constant))


def without_assert(codes: list[Code]) -> str:
    """A test that has no way to fail."""
    can_fail = any(code.find(ast.Assert | ast.Raise) or "assert_" in ast.unparse(code.tree) for code in codes)
    if codes and not can_fail:
        return "Your test has no `assert`, so it cannot fail. Printing or returning False does not count as failing."
    return ""
