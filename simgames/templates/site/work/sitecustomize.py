"""Python runs this as it starts in the browser. There it would compile every module from its source at every start.

So we keep what it compiles, under a hash of the source. python.js stores that in the browser, for the next start.
"""

import _frozen_importlib_external as importing
import _imp
import gc
import marshal
import zipimport

FILE = "/bytecode"

gc.disable()  # until the kernel has started, since hardly anything that it makes is garbage
try:
    with open(FILE, "rb") as file:
        known = marshal.load(file)
except (OSError, EOFError, ValueError):
    known = {}
used: dict[tuple, bytes] = {}


def compiled(source: bytes, path: str) -> object:
    key = importing.MAGIC_NUMBER, path, _imp.source_hash(0, source)
    if key in known:
        used[key] = known[key]
        return marshal.loads(known[key])
    code = compile(source, path, "exec", dont_inherit=True)
    used[key] = marshal.dumps(code)
    return code


# Python has no public hook for this. The first is how it compiles a file, and the second a member of a zip.
file_loader, zip_loader = importing.SourceFileLoader, vars(zipimport)
usual_for_zips = zip_loader["_compile_source"]
setattr(file_loader, "source_to_code", lambda loader, source, path, *rest, **more: compiled(source, path))  # noqa: B010
zip_loader["_compile_source"] = lambda path, source, *rest: compiled(source, path)


def finish() -> bool:
    """Return whether FILE now has something new to store."""
    delattr(file_loader, "source_to_code")  # it inherits the usual one
    zip_loader["_compile_source"] = usual_for_zips
    gc.freeze()
    gc.enable()
    is_new = used.keys() != known.keys()
    if is_new:
        with open(FILE, "wb") as file:
            marshal.dump(used, file)
    known.clear()
    used.clear()
    return is_new
