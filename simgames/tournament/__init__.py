"""The class tournament. Each entry runs in a process of its own, its `seat`; the `referee` holds dice and score."""
