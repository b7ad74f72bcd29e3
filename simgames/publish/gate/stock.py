"""What the stock course shows to everybody, which is therefore no secret."""

from functools import cache

from simgames.exercise.sources import EXAMPLES
from simgames.files import COURSE, package_files
from simgames.publish.cells import cells_of, source_of
from simgames.publish.gate.answers import in_words, squeezed
from simgames.publish.gate.functions import finished_functions
from simgames.publish.gate.reading import Inner, texts_in
from simgames.publish.gate.tryouts import function_texts
from simgames.publish.route import read_route


@cache
def stock_files() -> set[bytes]:
    """The package, the guide and the sample class, which anybody can read. They speak of markers and of students."""
    paths = [*COURSE.glob("instructor/*.*"), *COURSE.glob("instructor/sample_class/*.csv")]
    return {*package_files().values(), *(path.read_bytes() for path in paths)}


@cache
def stock_texts() -> frozenset[str]:
    """All that the stock lessons say."""
    paths = [stop.path for stop in read_route() if not stop.is_exercise]
    paths += [path for stop in read_route() for path in stop.files]
    return frozenset(text.words for path in paths for text in texts_in(Inner(path, (COURSE / path).read_bytes())))


@cache
def taught() -> tuple[str, str]:
    """An answer that the stock lessons or our examples give is no secret. Here they are as code, and as prose."""
    whole = "\n".join([*stock_texts(), EXAMPLES.read_text("utf-8")])
    return squeezed(whole), in_words(whole)


@cache
def taught_functions() -> set[str]:
    """The signature and the shape of each function in the stock lessons, their folded answers included."""
    texts = {code for text in stock_texts() for code in function_texts(text) if not code.startswith("def _check(")}
    functions = [function for text in texts for function in finished_functions(text)]
    return {function.signature for function in functions} | {function.shape for function in functions}


@cache
def stock_exercise_cells() -> set[str]:
    """The cells of our exercises, as students get them."""
    paths = [stop.path for stop in read_route() if stop.is_exercise]
    return {source_of(cell) for path in paths for cell in cells_of(path, (COURSE / path).read_bytes())}
