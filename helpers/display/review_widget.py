"""A review: a few questions, one at a time. A wrong answer brings a link to the section that teaches it."""

from html import escape

import ipywidgets as widgets

from ..bank import Question
from ..learner.notebooks import lesson_path, link_to
from .figures import Bundle
from .panel import dim
from .question_widget import QuestionPanel, as_html


def _link_to_section(question: Question) -> str:
    address = escape(link_to(lesson_path(question.lesson), question.section))
    return f'<a href="{address}">{as_html(question.section)}</a>, in {escape(lesson_path(question.lesson))}'


class Review(QuestionPanel):
    def __init__(self, questions: list[Question]) -> None:
        self.questions = questions
        self.missed: list[Question] = []
        self.place = -1
        self.links = widgets.Output()  # JupyterLab opens a link to a notebook from an output, and not from HTML widgets
        self.next_button = self.button("Next question", self.go_on)
        self.next_button.layout.align_self = "flex-start"
        super().__init__(self.links, self.next_button)
        self.first_guess = ""
        self.go_on()

    def show_links(self, html: str) -> None:
        output = {"output_type": "display_data", "data": {"text/html": f"<p>{html}</p>"}, "metadata": {}}
        self.links.outputs = (output,) if html else ()

    def guess(self, label: str) -> None:
        if label != self.question.answer:
            self.show_links(f"To read about it again, go to: {_link_to_section(self.question)}")
            if self.first_guess is None:
                self.missed.append(self.question)
        dim(self.next_button, False)
        super().guess(label)

    def go_on(self) -> None:
        if self.first_guess is None:
            raise ValueError("Choose an answer first. A wrong one costs nothing.")
        self.place += 1
        self.show_links("")
        count = len(self.questions)
        if self.place >= count:
            return self.finish()
        self.ask(f"Review, {self.place + 1} of {count}.", self.questions[self.place])
        self.announce(self.question.ask)
        self.next_button.description = "Next question" if self.place + 1 < count else "Finish"
        dim(self.next_button, True)

    def finish(self) -> None:
        count = len(self.questions)
        result = f"You got {count - len(self.missed)} of {count} on the first try."
        self.heading.value = f"<p><b>Review.</b> {result} Run this cell again for more questions.</p>"
        self.announce(result)
        self.choices.children = []
        self.reply.value = ""
        self.next_button.layout.display = "none"
        if self.missed:
            sections = "; ".join(dict.fromkeys(map(_link_to_section, self.missed)))
            self.show_links(f"What you missed will come first next time. It is taught in: {sections}")

    def still(self) -> Bundle:
        """The questions differ from reader to reader, so none is saved."""
        return {"text/plain": "Review. Run this cell for a few questions on what you have learned so far."}, {}
