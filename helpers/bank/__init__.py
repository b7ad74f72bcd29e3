"""The question bank: each lesson's Predicts, and the questions that `checks.review()` asks.

The questions are in `lessons/`, with their answers, so do not read those yet. entries.py reads them, and variants.py
gives a question its numbers. docs/questions.md says how to write one.
"""

from .entries import LESSONS, Entry, Question, lesson_of, predict_named, predicts_of, questions_of
from .variants import variant

__all__ = ["LESSONS", "Entry", "Question", "lesson_of", "predict_named", "predicts_of", "questions_of", "variant"]
