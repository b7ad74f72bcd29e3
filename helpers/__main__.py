"""`python -m helpers` is the `simgames` command."""

from .classroom.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
