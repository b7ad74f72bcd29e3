"""Marks by hand come in from the marking pages, and feedback goes back in one zip."""

import zipfile

import lab
import nbformat
from samples import save
from small_course import ANA, BO, SmallCourse


def returned(course):
    with zipfile.ZipFile(course.out() / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_canvas_gets_a_file_of_the_originals_name_and_kind(tmp_path):
    course = SmallCourse(tmp_path)
    course.hand_in(ANA, triple="0")
    save(tmp_path / "in/quiz/ngcy_503_9003_quiz.py", "def double(x): return 2 * x\n")
    save(tmp_path / "in/quiz" / BO, "{")
    course.decide("quiz,mark,aquill,triple,1,Nearly ``` <b>right</b>.", "quiz,mark,cng,,5,Not a notebook.")
    course.grade()
    files = returned(course)
    assert sorted(files) == ["ngcy_503_9003_quiz.py", ANA]
    compile(files["ngcy_503_9003_quiz.py"], "feedback", "exec")
    notebook = nbformat.reads(files[ANA], 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "7 of 10 points" in text and "Nearly ``` <b>right</b>.\n````" in text and "triple(2)" not in text


def test_moodle_gets_a_page_for_each_participant_of_a_group(tmp_path):
    course = SmallCourse(tmp_path)
    rows = ["Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,Last modified (grade)"]
    rows += [f"Participant {n},{name},Submitted,Red,,10.00,Yes,-" for n, name in [(11, "Ana Quill"), (12, "Bo_V")]]
    save(course.roster, "\n".join(rows))
    course.hand_in("Red_12_assignsubmission_file/quiz.ipynb")
    course.grade()
    folders = ["Ana Quill_11_assignsubmission_file", "Bo V_12_assignsubmission_file"]
    assert sorted(returned(course)) == [f"{folder}/feedback.html" for folder in folders]


@lab.needs_chromium
def test_two_assistants_mark_at_the_same_time(tmp_path):
    course = SmallCourse(tmp_path)
    course.hand_in(ANA, "test", why="<script>document.title = 'mine'</script> Two **reasons**.")
    course.hand_in(BO, "test")
    course.grade("test")
    out = course.out("test")

    def mark(chromium, marker, file, marks):
        page = chromium.new_context().new_page()
        page.goto((out / "marking/why.html").as_uri())
        assert page.title() == "test: marking why" and "The model answer." in page.inner_text("aside")
        assert "42" in page.locator("article .output").first.text_content()
        page.get_by_label("Your name").fill(marker)
        for index, (score, comment) in marks.items():
            page.get_by_label("Mark", exact=False).nth(index).fill(score)
            page.get_by_label("Comment").nth(index).fill(comment)
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save my marks").click()
        saved.value.save_as(out / "marks" / file)

    with lab.browser() as chromium:
        mark(chromium, "first", "a.csv", {0: ("7.5", '=1+1, "Zoë"\nand more')})
        mark(chromium, "second", "b.csv", {1: ("4", "")})
        assert course.grade("test")["quillana"] == ("17.5", "ok")
        assert course.imported("test") == {"501": "17.5", "502": "14"}
        assert "=1+1, &quot;Zoë&quot;<br />\nand more" in course.feedback("quillana", "test")

        mark(chromium, "second", "b (1).csv", {1: ("5", ""), 0: ("3", "")})
    assert "disagree" in course.grade("test")["quillana"][1] and course.imported("test") == {"502": "15"}
    course.decide("test,mark,aquill,why,6,")
    assert course.grade("test")["quillana"] == ("16", "ok")
