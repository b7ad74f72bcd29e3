"""Marks by hand come in from the marking pages, and feedback goes back in one zip."""

import nbformat
import pytest

from simgames.pages import as_markdown, markdown_html
from tests.support.samples import add, save
from tests.support.small_course import ANA, BO, SmallCourse


def test_canvas_gets_a_file_of_the_originals_name_and_kind(tmp_path):
    course = SmallCourse(tmp_path)
    course.hand_in(ANA, triple="0")
    save(tmp_path / "in/quiz/ngcy_503_9003_quiz.py", "def double(x): return 2 * x\n")
    save(tmp_path / "in/quiz" / BO, "{")
    course.decide("quiz,mark,aquill,triple,1,Nearly ``` <b>right</b>.", "quiz,mark,cng,,5,Not a notebook.")
    course.grade()
    files = course.returned()
    assert sorted(files) == ["ngcy_503_9003_quiz.py", ANA]
    compile(files["ngcy_503_9003_quiz.py"], "feedback", "exec")
    notebook = nbformat.reads(files[ANA], 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "7 of 10 points" in text and "Nearly ``` &lt;b>right&lt;/b>." in text and "triple(2)" not in text


def test_moodle_gets_a_page_for_each_participant_of_a_group(tmp_path):
    course = SmallCourse(tmp_path)
    rows = ["Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,Last modified (grade)"]
    rows += [f"Participant {n},{name},Submitted,Red,,10.00,Yes,-" for n, name in [(11, "Ana Quill"), (12, "Bo_V")]]
    save(course.roster, "\n".join(rows))
    course.hand_in("Red_12_assignsubmission_file/quiz.ipynb")
    course.grade()
    folders = ["Ana Quill_11_assignsubmission_file", "Bo V_12_assignsubmission_file"]
    assert sorted(course.returned()) == [f"{folder}/feedback.html" for folder in folders]


def test_a_partner_reads_nothing_that_is_about_the_other(small_course):
    course = small_course
    course.hand_in(BO, triple="0")
    rows = [",partners,aquill,,bvance,", ",penalty,,,10%,", ",extension,aquill,,any,For your epilepsy."]
    course.decide(*rows, "quiz,handed in,aquill,,1 day late,From hospital.", "quiz,mark,aquill,triple,2,On medication.")
    assert course.grade()["Vance, Bo"] == course.grade()["Quill, Ana"] == ("8", "ok")
    for secret in "epilepsy", "hospital", "medication":
        assert (
            secret in course.feedback("quill-ana") and secret not in course.feedback("vancebo") + course.returned()[BO]
        )


def test_each_run_lists_what_changed_and_has_feedback_for_those_students_alone(small_course, capsys):
    course = small_course
    course.hand_in(ANA, triple="0")
    course.hand_in(BO)
    course.grade()
    course.decide("quiz,mark,aquill,triple,3,")
    course.grade()
    said = capsys.readouterr().out
    assert "Quill, Ana: 6 to 9 (triple 0 to 3, from decisions.csv, row 2)" in said
    assert "Decisions were read from instructor/decisions.csv" in said
    course.grade()
    assert "No mark has changed." in capsys.readouterr().out
    assert list(course.returned("feedback-changed.zip")) == [ANA] and len(course.returned()) == 2

    course.decide("quiz,mark,aquill,triple,3,", ",penalty,,,10%,")
    course.grade()
    assert "Vance, Bo: 10 to 9 (late penalty 0 to 1)" in course.summary()
    assert list(course.returned("feedback-changed.zip")) == [BO]
    course.grade("quiz", "--changed-since", 2)
    assert list(course.returned("feedback-changed.zip")) == [ANA, BO]
    assert (course.out() / "changes.csv").read_text().splitlines()[-1] == '3,"Vance, Bo",10,9,late penalty 0 to 1'


def test_the_summary_never_says_that_nothing_is_needed_above_something(small_course):
    course = small_course
    course.hand_in(ANA)
    course.hand_in(BO)
    course.decide(",partners,aquill,,cng,")
    assert course.grade()["Ng, Cy"] == ("10", "ok")
    needs = course.summary().partition("What it read")[0]
    assert "send these yourself" in needs and "Nothing" not in needs


@pytest.mark.parametrize(
    "typed, on_a_page, in_a_notebook",
    [
        ("2*3*4 is *not* 2**3", "2*3*4 is <em>not</em> 2**3", r"2\*3\*4 is *not* 2\*\*3"),
        ("`a<b*c` <i>", "<code>a&lt;b*c</code> &lt;i&gt;", "`a<b*c` &lt;i>"),
        ("Win $5 or $10", "Win $5 or $10", "Win $5 or $10"),
        ("$a*b^2$", "<msup>", "$a*b^2$"),
        (r"$\unknown{<b>}$", r"<code>\unknown{&lt;b&gt;}</code>", r"$\unknown{<b>}$"),
        (r"$\text{<script>}$", "&lt;script&gt;", r"$\text{<script>}$"),
    ],
)
def test_markdown_and_formulas_show_as_they_were_meant(typed, on_a_page, in_a_notebook):
    assert on_a_page in markdown_html(typed) and as_markdown(typed) == in_a_notebook


@pytest.mark.parametrize(
    "after_the_check, triple",
    [
        ("assert not seen, seen", "3 * x"),
        ("raise type(f'Saw{seen[-1]}', (Exception,), {})", "3 * x"),
        ("", "seen"),
        ("", "{}[str(seen)]"),
    ],
)
def test_feedback_never_repeats_a_hidden_input(tmp_path, after_the_check, triple):
    course = SmallCourse(tmp_path)
    course.edit_source('"double(3)", 6', '"double(7777)", 15554')
    notebook = course.notebook(double="(seen.append(x), 2 * x)[1]", triple=triple)
    add(notebook, "double_answer", "seen = []", 0)
    save(tmp_path / "in/quiz" / ANA, add(notebook, "triple_answer", after_the_check, 0))
    course.grade()
    told = course.feedback("quillana") + course.returned()[ANA]
    assert "7777" not in told and ("did not finish" if after_the_check else "Got") in told
