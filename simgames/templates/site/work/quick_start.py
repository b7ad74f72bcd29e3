"""Start the browser edition's kernel. A browser compiles each module anew, so the fewer it imports, the sooner."""

import sys
from importlib import import_module
from types import ModuleType

# `import IPython` would bring in all of its terminal, for the sake of one function that no notebook can use.
terminal = sys.modules["IPython.terminal.embed"] = ModuleType("embed")
vars(terminal)["embed"] = None

shell = import_module("pyodide_kernel").ipython_shell
shell.Completer.use_jedi = False  # Tab then completes the names that exist, and needs no library for it

# Later the student's folder is searched at every import, and each look into it is a request to the page.
import_module("helpers.display")
import_module("helpers.checks")
