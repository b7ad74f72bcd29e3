"""`python -m simgames` is the `simgames` command."""

from simgames.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
