"""The instructor's command. cli.py has its options, and docs/architecture.md shows how the parts fit together."""
