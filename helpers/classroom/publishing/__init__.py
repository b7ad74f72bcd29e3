"""From the sources to what students are given: exercises and hand-outs."""
