"""The instructor's tools, behind the `simgames` command. docs/architecture.md shows how they fit together."""
