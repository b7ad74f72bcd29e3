"""From a folder's submissions and its roster to pieces of work: whose each is, and which submission of it counts."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from simgames.grading.counting import Counting, Sighting, which_counts
from simgames.grading.flags import Flag
from simgames.grading.folder import GradedFolder
from simgames.grading.submissions import Download, Submission
from simgames.intake.downloads import labels
from simgames.intake.matching import Match, Matcher
from simgames.platforms.senders import Sender
from simgames.platforms.students import Student


@dataclass(frozen=True, eq=False)
class Work:
    """Everything that one student, or one group, has submitted."""

    ids: list[str]  # one for each name that they have submitted under
    label: str  # what its files call it
    submissions: list[Submission]
    counting: Sighting
    match: Match
    given: frozenset[str]  # those of the ids that are theirs by the instructor's decision
    flags: list[Flag]
    notes: list[str]

    @property
    def id(self) -> str:
        return self.ids[0]

    @property
    def submission(self) -> Submission:
        return self.counting.submission


class History:
    """Each sender's sightings, and where each sender is still to be found."""

    def __init__(self, folder: GradedFolder) -> None:
        self.sightings: dict[str, list[Sighting]] = defaultdict(list)  # by id
        self.order: dict[int, int] = {}  # of each download, by its object's id
        self.places: dict[str, set[str]] = defaultdict(set)  # the names of the downloads that now hold each id
        self._newest_file: dict[str, tuple[str, str]] = {}  # its attempt and time, by the name of its download
        seen = set()
        for number, download in enumerate(folder.downloads):
            self.order[id(download)] = number
            is_repeat = download.identity in seen
            seen.add(download.identity)
            newest_file = max((folder.submissions[key].sender.attempt, time) for key, time in download.files.items())
            held = [Sighting(folder.submissions[key], download, is_repeat, newest_file) for key in download.files]
            for sighting in held:
                self.sightings[sighting.submission.id].append(sighting)
            if not (is_repeat and download.kind == "zip"):  # it says nothing new
                self._note_place(download, held)

    def _note_place(self, download: Download, held: list[Sighting]) -> None:
        """A download that takes another's name takes its place too, unless it is an older one."""
        newest_file = held[0].newest_file
        is_older = download.kind == "zip" and newest_file < self._newest_file.get(download.name, ("", ""))
        if not (is_older or download.is_one_file):
            self._newest_file[download.name] = newest_file
            for places in self.places.values():
                places.discard(download.name)
        for sighting in held:
            self.places[sighting.submission.id].add(download.name)

    def sender(self, sender_id: str) -> Sender:
        senders = [sighting.submission.sender for sighting in self.sightings[sender_id]]
        return next((sender for sender in reversed(senders) if not sender.is_anonymous), senders[-1])

    def submissions(self, sender_id: str) -> list[Submission]:
        return list({seen.submission.key: seen.submission for seen in self.sightings[sender_id]}.values())

    def came_alone(self, sender_id: str) -> bool:
        return self.sightings[sender_id][-1].download.is_one_file

    def _are_two_people(self, one: str, other: str) -> bool:
        """Does their platform say so? Then the same work under both names is two submissions."""
        senders = [self.sender(one), self.sender(other)]
        are_numbered = all(sender.platform and sender.number and not sender.is_anonymous for sender in senders)
        return are_numbered and senders[0].number != senders[1].number

    def senders(self) -> dict[str, Sender]:
        """Leave out a sender whose file has only been renamed or sorted out, and is now there as somebody's."""
        holders = defaultdict(list)  # of each piece of work that is still there
        for key in self.sightings:
            for own in self.submissions(key) if self.places[key] else []:
                holders[own.work].append(key)

        def was_renamed(key: str) -> bool:
            return not self.places[key] and any(
                own.problem or any(not self._are_two_people(key, other) for other in holders[own.work])
                for own in self.submissions(key)
            )

        return {key: self.sender(key) for key in self.sightings if not was_renamed(key)}


def _without_clashes(matches: dict[str, Match], history: History) -> dict[str, Match]:
    """Two senders in one download cannot both be one student. Nor can a student be in two groups."""
    claims = defaultdict(list)
    for key, match in matches.items():
        for student in match.students:
            claims[student].append(key)
    clashes = {}
    for student, keys in claims.items():
        for key in keys:
            others = [other for other in keys if other != key]
            were_together = any(history.places[key] & history.places[other] for other in others)
            groups_differ = any(matches[key].students != matches[other].students for other in others)
            is_settled = history.came_alone(key) and len(matches[key].students) == 1  # by grading that file alone
            if (were_together or groups_differ) and not is_settled:
                clashes[key] = Match(
                    why_not=f"another submission also fits {student.name}", perhaps=frozenset([student])
                )
    return matches | clashes


def _matches(
    history: History, senders: dict[str, Sender], matcher: Matcher, given: dict[str, Student]
) -> dict[str, Match]:
    """A file that the instructor has given to a student is theirs, and theirs alone, whatever its name says."""
    taken = set(given.values())
    matches = {
        key: match._replace(students=match.students - taken) if len(match.students) > 1 else match
        for key, match in matcher.match_all(senders).items()
        if key not in given
    }
    decided = {key: Match(frozenset([student])) for key, student in given.items() if key in senders}
    return _without_clashes(matches, history) | decided


def _flags(counting: Counting, sightings: list[Sighting], match: Match, is_gone: bool) -> list[Flag]:
    flags = []
    submission = counting.sighting.submission
    if counting.doubt:
        flags.append(Flag("which submission", f"{counting.doubt}. The score is for hand_ins/{submission.file}"))
    if sightings[-1].submission.is_other_exercise and not submission.is_other_exercise:
        flags.append(Flag("other download", "their latest file is of another exercise, so an earlier one counts"))
    elif is_gone and not submission.problem:
        flags.append(Flag("other download", "no longer among the submissions"))
    if match.doubt:
        flags.append(Flag("group", match.doubt))
    elif len(match.students) > 1 and any(student.has_changed_group for student in match.students):
        flags.append(Flag("group", "an earlier roster had other members in this group"))
    if match.why_not:
        flags.append(Flag("unmatched", f"not matched to one row of the roster: {match.why_not}"))
    return flags


def _work(ids: list[str], label: str, history: History, match: Match, given: frozenset[str]) -> Work:
    sightings = [sighting for key in ids for sighting in history.sightings[key]]
    sightings.sort(key=lambda sighting: history.order[id(sighting.download)])
    # Two files in one download have no order, so the one that the instructor has named counts.
    named_in = {place for key in given for place in history.places[key]}
    sightings = [seen for seen in sightings if seen.submission.id in given or seen.download.name not in named_in]
    counting = which_counts(sightings)
    submission = counting.sighting.submission
    submissions = [own for key in ids for own in history.submissions(key)]
    notes = ["handed in late"] if submission.sender.late else []
    if (kept := len({own.file for own in submissions})) > 1:
        notes.append(
            f"{kept} submissions are kept, and {PurePosixPath(submission.path).name} counts: hand_ins/{submission.file}"
        )
    flags = _flags(counting, sightings, match, is_gone=not history.places[submission.id])
    return Work(ids, label, submissions, counting.sighting, match, given, flags, notes)


def find_works(history: History, matcher: Matcher | None, given: dict[str, Student]) -> list[Work]:
    """Only the roster can show that two senders, such as a Canvas name and an emailed file's, are one student."""
    senders = history.senders()
    matches = _matches(history, senders, matcher, given) if matcher else dict.fromkeys(senders, Match())
    # A file that we could not place has been settled, if a copy of it has since been graded under a student's name.
    placed = [key for key in senders if matches[key].students and history.came_alone(key)]
    settled = {own.work for key in placed for own in history.submissions(key)}
    together: dict[object, list[str]] = defaultdict(list)
    for key in senders:
        is_settled = history.submissions(key)[-1].work in settled
        if matches[key].students or not is_settled:
            together[matches[key].students or key].append(key)
    names = labels({ids[0]: senders[ids[0]] for ids in together.values()})
    works = [
        _work(ids, names[ids[0]], history, matches[ids[0]], frozenset(given.keys() & ids)) for ids in together.values()
    ]
    return sorted(works, key=lambda work: work.id)
