"""Feedback for the reader: the installation check, the bug hunt, and the checks in the exercises."""

from . import stand_ins
from .bugs import bug_hunt
from .installation import check_installation
from .questions import Question, question, summary
from .running import show_error
from .strategy import grade_strategy, strategy_report
from .values import Raises

__all__ = [
    "Question", "Raises", "bug_hunt", "check_installation", "grade_strategy", "question", "show_error",
    "stand_ins", "strategy_report", "summary",
]  # fmt: skip
