"""Stands in for pip while a student's code runs, so that `%pip install` leaves the instructor's Python alone."""

print("pip does nothing while a notebook is graded.")
