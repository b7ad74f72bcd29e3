"""A model of a term, for Hypothesis to play: students submit, and a lecturer does anything that lecturers do.

`Oracle` states the rules plainly. After every run, each mark must be the oracle's or be held back, and it may be held
back only if the oracle knows of a conflict.
"""

import contextlib
import csv
import io
import os
import re
import shutil
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from simgames import files
from simgames.runner import run_all
from tests.support.samples import read_csv, save, simgames
from tests.support.small_course import SmallCourse, worksheet
from tests.support.stand_in_kernel import StandInKernel

NAMES = ["Ana Quill", "Bo Vance", "Cy Ng", "Di Ode", "Eli Evans", "Fay Fox", "Gus Reyes"]
OUT_OF = {"quiz": 10, "test": 20}
DUE = 5  # the day of October
TRIPLES = {"right": "3 * x", "wrong": "0", "small": "3 * x if x < 9 else 0"}  # the last fails only an unfair case
ARTICLE = re.compile(r'data-student="(.*?)" data-version="(.*?)".*?Reason (\d+)', re.DOTALL)
students = st.sampled_from(NAMES)
exercises = st.sampled_from(["quiz", "quiz", "test"])


class Upload(NamedTuple):
    number: int  # in the order of the whole term
    day: int
    triple: str


class Download(NamedTuple):
    """The submissions and the roster, as the platform had them at one moment."""

    exercise: str
    number: int
    saved: float
    uploads: dict[str, Upload]
    roster: list[str]
    cells: dict[tuple[str, str], str]  # the platform's marks, by exercise and student
    extensions: dict[str, int]  # granted on the platform, until that day

    def is_late(self, name):
        return self.uploads[name].day > self.extensions.get(name, DUE)


@dataclass
class Folder:
    """What the lecturer has given to one graded folder."""

    downloads: list[Download] = field(default_factory=list)
    with_rosters: list[Download] = field(default_factory=list)
    is_unfair: bool = True  # was the check, at the last run?

    @property
    def roster(self):
        return max(self.with_rosters, key=lambda download: download.number)

    def uploads(self, name):
        return [download.uploads[name] for download in self.downloads if name in download.uploads]

    def latest(self, name):
        return max(self.uploads(name), default=None)


class Expected(NamedTuple):
    score: float | None  # None if no mark can be right
    may_be_held: bool


@dataclass
class Oracle:
    platform: str
    zips_have_true_dates: bool  # or else an old download looks as if it had just been made
    folders: dict[str, Folder] = field(default_factory=dict)
    partners: list[str] = field(default_factory=list)  # one pair, for every exercise
    extensions: dict[str, int] = field(default_factory=dict)  # until that day, in every exercise
    regrades: dict[tuple[str, str], tuple] = field(default_factory=dict)  # points for triple, and what they were for
    written: dict[tuple[str, Upload], float] = field(default_factory=dict)  # an assistant's marks for why
    typed: dict[tuple[str, str], set[str]] = field(default_factory=dict)  # every mark ever typed on the platform

    def share_the_newest_export(self, exercise):
        """Canvas's export has every exercise, so a run that is given none takes a newer one from the other folder."""
        own = self.folders[exercise]
        newest = max((folder.roster for folder in self.folders.values()), key=lambda download: download.number)
        if self.platform == "canvas" and len(newest.roster) > 0.75 * len(own.roster.roster):
            own.with_rosters.append(newest)

    def automatic(self, exercise, upload):
        return {"right": 4, "wrong": 0, "small": 3 if self.folders[exercise].is_unfair else 4}[upload.triple]

    def sharers(self, exercise, name):
        """Who uploaded the work that is this student's, and who has it. A partner who submits nothing shares."""
        folder = self.folders[exercise]
        uploaders = [partner for partner in self.partners if folder.latest(partner)]
        if name in self.partners and len(uploaders) == 1:
            return uploaders[0], self.partners
        return name, [name]

    def expected(self, exercise, name, export=None):
        """`export` is a newer one than the folder has."""
        folder = self.folders[exercise]
        uploader, sharers = self.sharers(exercise, name)
        upload = folder.latest(uploader)
        known = {student for download in folder.with_rosters for student in download.roster}
        names_a_stranger = name in self.partners and not known.issuperset(self.partners)
        if not upload or uploader not in known:
            return Expected(None, True)
        in_conflict = names_a_stranger

        # The checks' marks, unless a regrade was made about this very answer and the checks have not passed it since.
        triple = self.automatic(exercise, upload)
        regraded = [student for student in sharers if (exercise, student) in self.regrades]
        for student in [name] if name in regraded else regraded:
            points, answer, automatic_then = self.regrades[exercise, student]
            if answer != upload.triple or triple > max(points, automatic_then):
                return Expected(None, True)
            in_conflict |= student != name and points < triple
            triple = points
        score = 6 + triple
        if exercise == "test":
            if (uploader, upload) not in self.written:
                return Expected(None, True)
            score += self.written[uploader, upload]

        # Lateness. An extension never makes work later.
        extensions = [self.extensions[student] for student in sharers if student in self.extensions]
        if self.platform == "canvas":  # a flat penalty, since it says only who was late
            said_late = [own.is_late(uploader) for own in folder.downloads if own.uploads.get(uploader) == upload]
            in_conflict |= any(said_late) and (bool(extensions) or said_late != sorted(said_late, reverse=True))
            share = 0.2 if all(said_late) and upload.day > max([DUE, *extensions]) else 0
        else:
            granted = [day for student, day in folder.roster.extensions.items() if student in sharers]
            share = 0.1 * max(0, upload.day - max([DUE, *extensions, *granted]))
            dated = {download.uploads.get(uploader) for download in folder.with_rosters}
            in_conflict |= not dated.issuperset(folder.uploads(uploader))
            in_conflict |= not set(sharers) <= set(folder.roster.roster)  # a leaver's extension goes with them
        score = round(max(0, score - min(1, share) * OUT_OF[exercise]), 2)

        # A mark that was typed on the platform is never replaced.
        cell = (export or folder.roster).cells.get((exercise, name), "")
        if cell and float(cell) != score:
            if cell in self.typed.get((exercise, name), ()):
                return Expected(None, True)
            in_conflict = True  # we cannot always tell that it is an earlier mark of ours
        has_gone = (
            name not in folder.roster.roster or uploader not in max(folder.downloads, key=lambda d: d.number).uploads
        )
        has_gone |= not self.zips_have_true_dates and len(folder.uploads(uploader)) < len(folder.downloads)
        return Expected(score, in_conflict or has_gone)


class Term(RuleBasedStateMachine):
    checked = 0  # marks, in all the terms played
    held_back = 0

    @initialize(
        platform=st.sampled_from(["canvas", "moodle"]),
        zips_have_true_dates=st.booleans(),
        first=st.lists(st.sampled_from(list(TRIPLES)), min_size=3, max_size=3),
    )
    def begin(self, platform, first, zips_have_true_dates):
        self.stack = contextlib.ExitStack()
        self.home = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.stack.enter_context(mock.patch.object(run_all, "Child", StandInKernel))
        self.stack.enter_context(contextlib.chdir(self.home))
        self.course = SmallCourse(self.home / "teaching")
        self.reasons = {}
        os.chdir(self.course.root)
        self.oracle = Oracle(platform, zips_have_true_dates)
        self.roster = NAMES[:5]
        self.day = DUE - 1
        self.count = 0
        self.uploads = {name: {} for name in OUT_OF}
        self.granted = {name: {} for name in OUT_OF}
        self.cells = {}
        self.downloads = []
        self.is_unfair = True
        for exercise in OUT_OF:
            self.course.edit_source(
                'q.hidden("triple(3)", 9)', 'q.hidden("triple(3)", 9)\n    q.hidden("triple(10)", 30)', exercise
            )
            for name, triple in zip(NAMES, first):
                self.submit(name, exercise, triple, days=0)
        self.write_decisions()
        self.download_and_grade("quiz")

    def teardown(self):
        if hasattr(self, "stack"):
            self.stack.close()

    def next_number(self):
        self.count += 1
        return self.count

    # What happens on the platform

    @rule(name=students, exercise=exercises, triple=st.sampled_from(list(TRIPLES)), days=st.integers(0, 2))
    def submit(self, name, exercise, triple, days):
        self.day = min(30, self.day + days)
        if name in self.roster:
            self.uploads[exercise][name] = Upload(self.next_number(), self.day, triple)

    @rule(name=st.sampled_from(NAMES[3:]))
    def join_or_leave(self, name):
        self.roster = [other for other in NAMES if (other in self.roster) != (other == name)]

    @rule()
    def the_first_student_leaves(self):
        self.roster = [name for name in self.roster if name != NAMES[0]] if len(self.roster) > 4 else self.roster

    @rule(name=students, exercise=exercises, day=st.integers(DUE + 1, 12))
    def extend_on_the_platform(self, name, exercise, day):
        self.granted[exercise].setdefault(name, day)

    @rule(name=students, exercise=exercises, mark=st.sampled_from(["1.5", "7.5"]))
    def type_a_mark(self, name, exercise, mark):
        self.cells[exercise, name] = mark
        self.oracle.typed.setdefault((exercise, name), set()).add(mark)

    @rule(exercise=exercises)
    def import_the_marks(self, exercise):
        if exercise in self.oracle.folders:
            self.cells |= {(exercise, name): cell for name, cell in self.imported(exercise).items()}

    @rule(exercise=exercises)
    def download(self, exercise):
        uploads = {name: upload for name, upload in self.uploads[exercise].items() if name in self.roster}
        state = list(self.roster), dict(self.cells), dict(self.granted[exercise])
        self.downloads.append(Download(exercise, self.next_number(), time.time(), uploads, *state))

    # The platform's files, which always have the same two names

    def number_of(self, name, exercise):
        return NAMES.index(name) + (501 if self.oracle.platform == "canvas" else {"quiz": 11, "test": 21}[exercise])

    def file_name(self, name, download):
        exercise, upload = download.exercise, download.uploads[name]
        number = self.number_of(name, exercise)
        if self.oracle.platform == "moodle":
            return f"{name}_{number}_assignsubmission_file/{exercise}.ipynb"
        late = "LATE_" if download.is_late(name) else ""
        return f"{''.join(reversed(name.lower().split()))}_{late}{number}_{9000 + upload.number}_{exercise}.ipynb"

    def roster_text(self, download):
        exercise = download.exercise
        if self.oracle.platform == "canvas":
            lines = ["Student,ID,Section,quiz (1),test (2)", "Points Possible,,,10,20"]
            for name in download.roster:
                cells = ",".join(download.cells.get((other, name), "") for other in OUT_OF)
                lines.append(f"{name},{self.number_of(name, exercise)},A,{cells}")
            return "\n".join(lines)
        rows = []
        for name in download.roster:
            upload = download.uploads.get(name)
            when = f"{upload.day} October 2026, {upload.number // 60}:{upload.number % 60:02}" if upload else "-"
            status = "Submitted for grading" if upload else "No submission"
            if name in download.extensions:
                status += f" - Extension granted until: {download.extensions[name]} October 2026, 11:59 PM"
            rows.append((self.number_of(name, exercise), name, when, status, download.cells.get((exercise, name), "")))
        return worksheet(*rows).replace(",10.00,", f",{OUT_OF[exercise]}.00,")

    def save_files(self, download, with_roster):
        exercise = download.exercise
        notebooks = {}
        for name, upload in download.uploads.items():
            answers = {
                "double": f"2 * x  # {upload.number}",
                "triple": TRIPLES[upload.triple],
                "why": f"Reason {upload.number}.",
            }
            notebooks[self.file_name(name, download)] = self.course.notebook(exercise, **answers)
        self.course.download(
            notebooks, minute=download.number if self.oracle.zips_have_true_dates else self.next_number()
        )
        if with_roster:
            os.utime(save(Path("gradebook.csv"), self.roster_text(download)), (download.saved, download.saved))

    # What the lecturer does

    def run(self, *arguments):
        with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.redirect_stderr(said):
            code = simgames(*arguments)
        self.said = said.getvalue()
        return code

    def grade(self, exercise, download, with_roster=True, killed_at=None):
        with_roster = with_roster or exercise not in self.oracle.folders
        self.save_files(download, with_roster)
        if not with_roster:
            Path("gradebook.csv").unlink(missing_ok=True)
        command = ["grade", exercise, "submissions.zip", "--out", f"graded/{exercise}", "--jobs", 1]
        command += ["--roster", "gradebook.csv"] if with_roster else []
        if killed_at:
            with killed_at_write(killed_at):
                self.run(*command)
        code = self.run(*command)
        assert code == (0 if download.exercise == exercise else 1), self.said
        if download.exercise == exercise:
            folder = self.oracle.folders.setdefault(exercise, Folder())
            folder.downloads.append(download)
            folder.with_rosters += [download] if with_roster else []
            if not with_roster:
                self.oracle.share_the_newest_export(exercise)
            folder.is_unfair = self.is_unfair
            self.check(exercise)
        elif exercise in self.oracle.folders:
            self.grade_again(exercise)

    @rule(exercise=exercises, with_roster=st.booleans(), killed_at=st.none() | st.integers(1, 25))
    def download_and_grade(self, exercise, with_roster=True, killed_at=None):
        self.download(exercise)
        self.grade(exercise, self.downloads[-1], with_roster, killed_at)

    @rule(name=students, exercise=exercises, triple=st.sampled_from(list(TRIPLES)), with_roster=st.booleans())
    def grade_two_downloads_in_the_wrong_order(self, name, exercise, triple, with_roster):
        self.submit(name, exercise, "wrong", days=0)
        self.download(exercise)
        self.submit(name, exercise, triple, days=1)
        self.download_and_grade(exercise)
        self.grade(exercise, self.downloads[-2], with_roster)

    @rule(name=students, exercise=exercises, with_roster=st.booleans())
    def extend_and_grade_in_the_wrong_order(self, name, exercise, with_roster):
        self.submit(name, exercise, "right", days=2)
        self.download(exercise)
        self.extend_on_the_platform(name, exercise, day=30)
        self.download_and_grade(exercise)
        self.grade(exercise, self.downloads[-2], with_roster)

    @rule(exercise=exercises, which=st.integers(0, 20), with_roster=st.booleans())
    def grade_any_download(self, exercise, which, with_roster):
        """It may be an old one, or another exercise's."""
        self.grade(exercise, self.downloads[which % len(self.downloads)], with_roster)

    def grade_again(self, exercise):
        Path("gradebook.csv").unlink(missing_ok=True)
        assert self.run("grade", exercise, "--out", f"graded/{exercise}", "--jobs", 1) == 0, self.said
        self.oracle.share_the_newest_export(exercise)
        self.oracle.folders[exercise].is_unfair = self.is_unfair
        self.check(exercise)

    def write_decisions(self):
        oracle = self.oracle
        rows = [",penalty,,,20%,"]
        if oracle.platform == "moodle":
            rows = [",penalty,,,10% a day,", *(f"{name},deadline,,,{DUE} Oct 2026," for name in OUT_OF)]
        rows += [",partners,{},,{},".format(*oracle.partners)] if oracle.partners else []
        rows += [f",extension,{name},,{day} Oct 2026," for name, day in oracle.extensions.items()]
        rows += [
            f"{exercise},mark,{name},triple,{about[0]},{self.reasons[exercise, name]}"
            for (exercise, name), about in oracle.regrades.items()
        ]
        self.course.decide(*rows)

    def decided(self):
        self.write_decisions()
        for exercise in self.oracle.folders:
            self.grade_again(exercise)

    @rule(pair=st.lists(students, min_size=2, max_size=2, unique=True) | st.just([]))
    def pair_up(self, pair):
        self.oracle.partners = pair
        self.decided()

    @rule(name=students, day=st.integers(1, 12))
    def extend(self, name, day):
        self.oracle.extensions[name] = day
        self.decided()

    @rule(name=students, exercise=exercises, points=st.sampled_from([1, 3.5, None]))
    def regrade_or_withdraw(self, name, exercise, points):
        folder = self.oracle.folders.get(exercise)
        if not folder:
            return
        self.grade_again(exercise)
        upload = folder.latest(self.oracle.sharers(exercise, name)[0])
        self.oracle.regrades.pop((exercise, name), None)
        if points and upload and read_csv(self.course.out(exercise) / "grades.csv").get(name, {}).get("score"):
            self.oracle.regrades[exercise, name] = points, upload.triple, self.oracle.automatic(exercise, upload)
            self.reasons[exercise, name] = f"Regrade {self.next_number()}."
        self.decided()

    @precondition(lambda self: "test" in self.oracle.folders)
    @rule(names=st.lists(students, min_size=1), mark=st.sampled_from([4, 10, "withdrawn"]))
    def mark_written_answers(self, names, mark):
        """As the marking page saves them."""
        rows = ["exercise,decision,student,question,value,reason,marker,saved,version"]
        page = (self.course.out("test") / "marking/why.html").read_text("utf-8")
        for student, version, number in ARTICLE.findall(page):
            for name in set(names):
                for upload in {own for own in self.oracle.folders["test"].uploads(name) if own.number == int(number)}:
                    rows.append(f"test,mark,{student},why,{mark},,Kim,{self.next_number()},{version}")
                    self.oracle.written[name, upload] = mark
                    if mark == "withdrawn":
                        del self.oracle.written[name, upload]
        save(self.course.out("test") / f"marks/{self.next_number()}.csv", "\n".join(rows))
        self.grade_again("test")

    @precondition(lambda self: self.is_unfair)
    @rule()
    def mend_the_check(self):
        for exercise in OUT_OF:
            self.course.edit_source('"triple(10)", 30', '"triple(4)", 12', exercise)
        self.is_unfair = False

    @rule(leave_a_copy=st.booleans())
    def move_the_teaching_folder(self, leave_a_copy):
        place = self.home / f"teaching {self.next_number()}"
        os.chdir(self.home)
        (shutil.copytree if leave_a_copy else os.rename)(self.course.root, place)
        self.course.root = place
        self.course.source = place / "instructor/source"
        os.chdir(place)

    # The checks

    def imported(self, exercise):
        rows = list(csv.reader(io.StringIO((self.course.out(exercise) / "import.csv").read_text("utf-8-sig"))))
        if self.oracle.platform == "canvas":
            return {row[0]: row[-1] for row in rows[2:]}
        return {row[1]: row[3] for row in rows[1:]}

    def check(self, exercise):
        grades = read_csv(self.course.out(exercise) / "grades.csv")
        imported = self.imported(exercise)
        for name in NAMES:
            expected = self.oracle.expected(exercise, name)
            row = grades.get(name, {"status": "not listed"})
            if row["status"] == "ok" or name in imported:
                assert float(row["score"]) == float(imported[name]) == expected.score, (name, row, expected)
            if not expected.may_be_held:
                assert row["status"] == "ok", (name, row, expected)
            Term.checked += expected.score is not None
            Term.held_back += expected.score is not None and name not in imported

    @rule()
    def add_up_the_term(self):
        """It only reads, and it agrees with each folder."""
        Path("gradebook.csv").unlink(missing_ok=True)
        exports = [folder.roster for folder in self.oracle.folders.values() if self.oracle.platform == "canvas"]
        newest = max(exports, key=lambda download: download.number, default=None)
        before = {path: path.read_bytes() for path in Path("graded").rglob("*") if path.is_file()}
        assert self.run("gradebook", *(f"graded/{name}" for name in self.oracle.folders), "--out", "term.csv") == 0, (
            self.said
        )
        assert before == {path: path.read_bytes() for path in Path("graded").rglob("*") if path.is_file()}
        for name, row in read_csv("term.csv").items():
            if row["status"] == "ok":
                scores = {own: self.oracle.expected(own, name, newest).score for own in self.oracle.folders}
                assert {exercise: float(row[exercise]) for exercise in scores} == scores, (name, row)
                total = sum(score / OUT_OF[exercise] for exercise, score in scores.items()) / len(scores)
                assert abs(float(row["total"]) - 100 * total) < 0.011


@contextlib.contextmanager
def killed_at_write(number):
    """From that write on, nothing more reaches the disk."""
    real, writes = files._replace, []

    def replace(draft, path):
        writes.append(path)
        if len(writes) >= number:
            raise KeyboardInterrupt
        real(draft, path)

    with mock.patch.object(files, "_replace", replace):
        yield
