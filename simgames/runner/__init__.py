"""Run a student's code in a process of its own, within limits of time and memory."""
