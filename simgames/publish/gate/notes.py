"""Notes to oneself: text that says that it is one, or that its author does not see on the page or on the slides."""

import re
from collections.abc import Collection, Iterator

from simgames.publish.cells import is_code, source_of, tags_of
from simgames.publish.gate.reading import Inner, notebook_cells
from simgames.publish.markdown import code_blocks, comments_in

SAYS_THAT_IT_IS_A_NOTE = re.compile(
    r"(?im)^[^\w\n]*(?:note to (?:my)?self|todo ?\(?(?:me|self)\b|todo\b.*\b(?:exam|midterm)\b).*"
)
A_TODO = re.compile(r"(?m)\b(?:TODO|FIXME)\b(?!.*\b[Yy]our?\b).*")  # in code, or with "you", it is for students
FOR_A_PROGRAM = re.compile(r"\s*[#/]?[A-Za-z_:-]*\s*")  # a comment of one word, such as `toc`
# A file of Word, PowerPoint or Excel is a zip. These are the parts of it that its pages do not show.
OFFICE_PARTS = {
    r"ppt/notesSlides/notesSlide\d+\.xml": ("has speaker's notes", rb"<a:t>[^<]*[^\W\d]{2}"),
    r"(word|xl|ppt)/(\w*[cC]omments/)?\w*[cC]omments?\w*\.xml": ("has comments", rb"<(\w+:)?t(ext)?[ >]"),
    r"xl/workbook\.xml": ("has a hidden sheet", rb'<sheet [^>]*state="(hidden|veryHidden)"'),
    r"ppt/slides/slide\d+\.xml": ("is a hidden slide", rb'<p:sld [^>]*show="0"'),
}


def _note_in(text: str, is_python: bool = False) -> str:
    hidden = [] if is_python else comments_in(text)
    notes = [comment for comment in hidden if not FOR_A_PROGRAM.fullmatch(comment)]
    notes += SAYS_THAT_IT_IS_A_NOTE.findall(text)
    notes += [] if is_python else [todo for todo in A_TODO.findall(text) if todo not in "\n".join(code_blocks(text))]
    return " ".join(notes[0].split())[:40] if notes else ""


def notes_in(file: Inner, ours: Collection[str]) -> Iterator[str]:
    """Each is described as the rest of a sentence. `ours` has the text that we wrote."""
    for name, (words, sign) in OFFICE_PARTS.items():
        if re.fullmatch(name, file.name) and re.search(sign, file.content):
            yield f"{words}. Save a copy without that, or a PDF"
    if file.name.endswith((".md", ".txt")) and (text := file.content.decode(errors="replace")) not in ours:
        yield from (f"has a note to yourself, `{note}`" for note in [_note_in(text)] if note)
    advice = "If students should have it, give the cell the tag `for-students`"
    for number, cell in enumerate(notebook_cells(file), 1):
        if source_of(cell) in ours or "for-students" in tags_of(cell):
            continue
        if cell["metadata"].get("slideshow", {}).get("slide_type") == "notes":
            yield f"has speaker's notes in cell {number}. {advice}"
        elif note := _note_in(source_of(cell), is_code(cell)):
            yield f"has a note to yourself in cell {number}, `{note}`. {advice}"
