"""One exercise's graded folder: its submissions, their results, the final marks and the reports."""
