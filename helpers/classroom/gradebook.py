"""The name by which the configuration of a stored nbgrader folder finds our execution step."""

from .grading.gradebook import Execute

__all__ = ["Execute"]
