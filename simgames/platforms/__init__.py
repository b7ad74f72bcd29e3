"""Rosters, and what differs from one platform to the next: file names, times, the import file and feedback."""
