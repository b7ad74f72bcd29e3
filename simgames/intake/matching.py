"""Whose work it is. A mark goes to a student only on evidence that agrees with the roster.

Each piece of evidence, such as a name, a login or a number, fits some of the students or none. The owner is the one
student who fits every piece that fits anybody.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import NamedTuple

from simgames.intake.downloads import NAMELESS
from simgames.platforms.moodle import PARTICIPANT
from simgames.platforms.roster import Roster
from simgames.platforms.senders import Sender, is_filler
from simgames.platforms.students import Student
from simgames.tables import name_key, words

MAX_WORDS = 30  # in a name that we try to take apart


class Match(NamedTuple):
    students: frozenset[Student] = frozenset()  # several for a group, and none if the evidence does not agree
    why_not: str = ""
    doubt: str = ""  # the mark is theirs, but perhaps others' too
    perhaps: frozenset[Student] = frozenset()  # those who may have handed it in, though it is not matched
    is_outsiders: bool = False  # the platform shows that it is not the work of anybody on the roster


def _listed(students: Iterable[Student]) -> str:
    return " or ".join(sorted(student.name for student in students)[:4])


def _is_made_of(parts: list[str], names: frozenset[str], exercise: str) -> bool:
    """Do these words spell out some of `names`, with nothing else but filler? `Bo Vance - war (1)` does."""

    @cache
    def fits(start: int, has_a_name: bool) -> bool:
        if start == len(parts):
            return has_a_name
        if is_filler(parts[start], exercise) and fits(start + 1, has_a_name):
            return True
        runs = {end: "".join(parts[start:end]) for end in range(start + 1, len(parts) + 1)}
        return any(fits(end, True) for end, run in runs.items() if run in names and not _is_small_number(run))

    return len(parts) <= MAX_WORDS and fits(0, False)


def _is_small_number(word: str) -> bool:
    """The 1 in `war (1)` is not student number 1, and 2026 is a year."""
    return word.isdecimal() and (len(word) < 3 or 2000 <= int(word[:9]) < 2100)


class _Index:
    """Students by one kind of key, so that matching a class takes time in proportion to its size."""

    def __init__(self, students: Iterable[Student], keys_of: Callable[[Student], Iterable[str]]) -> None:
        self._students: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            for key in filter(None, keys_of(student)):
                self._students[key].add(student)

    def __call__(self, *keys: str) -> set[Student]:
        return {student for key in keys for student in self._students.get(key, ())}


class Matcher:
    """`students` are those of the roster, and any others who belong to the class, such as those who have left it."""

    def __init__(
        self, roster: Roster, students: list[Student], exercise: str, is_another_assignments: bool = False
    ) -> None:
        self.roster = roster
        self.students = students
        self.exercise = exercise
        self.platform = "" if is_another_assignments else roster.platform.name  # whose numbers the students have
        self.has_names = any(student.full_names for student in students)
        self._by_name = _Index(students, lambda student: student.full_names)
        self._by_part = _Index(students, lambda student: student.part_names)
        self._by_key = _Index(students, lambda student: student.keys)
        self._by_number = _Index(students, lambda student: [student.platform_number])
        self._by_group = _Index(students, lambda student: student.groups)
        first = roster.students[0].row[roster.columns.get("identifier", 0)].strip()
        participant = PARTICIPANT.fullmatch(first) if self.platform == "moodle" else None
        self._participant_word = name_key(participant["word"]) if participant else None

    def called(self, text: str, loosely: bool = True) -> set[Student]:
        """The students whom the name of a file or a folder fits. Loosely, a first or last name alone will do."""
        key = name_key(text)
        if exact := self._by_name(key) | self._by_key(key):
            return exact
        parts = words(text)[: MAX_WORDS + 1]
        runs = ["".join(parts[start:end]) for end in range(len(parts) + 1) for start in range(end)]
        likely = self._by_name(*runs) | self._by_key(*runs) | (self._by_part(*runs) if loosely else set())
        names = {s: s.full_names | s.keys | (s.part_names if loosely else set()) for s in likely}
        return {s for s in likely if _is_made_of(parts, names[s], self.exercise)}

    def _named(self, sender: Sender) -> set[Student]:
        """A platform gives a whole name. Old Moodles put the group and a hyphen before it."""
        forms = {name_key(sender.name)}
        if sender.platform == "moodle":
            forms |= {name_key(sender.name[i:]) for i, letter in enumerate(sender.name) if letter == "-"}
            if self._participant_word in forms:  # blind marking
                return self._by_number(sender.number)
        if sender.platform == "canvas":  # the name may have taken in a number that is really the user's
            forms.add(name_key(sender.name.rstrip("_0123456789")))
        return self._by_name(name_key(sender.name)) or self._by_name(*forms)

    def _keyed(self, sender: Sender) -> set[Student]:
        if sender.platform == self.platform:
            return self._by_number(*sender.keys)
        return self._by_key(*map(name_key, sender.keys))

    def _shares_keys(self, platform: str, senders: Collection[Sender]) -> bool:
        """Are the roster's numbers or logins this platform's? A list that counts 1, 2, 3 says nothing about Moodle."""
        if platform == self.platform:
            return True
        named = [sender for sender in senders if sender.platform == platform and self._named(sender)]
        agreeing = sum(bool(self._named(sender) & self._keyed(sender)) for sender in named)
        if not named:  # a roster of logins alone, or of Canvas's numbers alone
            return platform == "ilias" or (platform == "canvas" and not self.has_names)
        return agreeing > len(named) / 2

    def _in_group(self, name: str) -> set[Student]:
        return self._by_group(name_key(name))

    def _one_of(self, fitting: set[Student], name: str) -> Match:
        if len(fitting) > 1:
            return Match(why_not=f"{name} fits {len(fitting)} students: {_listed(fitting)}", perhaps=frozenset(fitting))
        return Match(frozenset(fitting), why_not="" if fitting else f"nobody on it is called {name}")

    def _plain(self, sender: Sender) -> Match:
        members = [self.called(piece, loosely=False) for piece in sender.name.split("+")]
        if len(members) > 1 and all(len(fitting) == 1 for fitting in members):  # aquill+bvance
            return Match(frozenset().union(*members))
        texts = [sender.name, *sender.clues]
        numbers = [word for text in texts for word in words(text) if word.isdecimal() and not _is_small_number(word)]
        evidence = {text: fitting for text in texts + numbers if (fitting := self.called(text, loosely=False))}
        # A folder above may be the instructor's own, and a platform gives no nicknames.
        if not sender.platform and (fitting := self.called(sender.name)):
            evidence[sender.name] = fitting
        if group := self._in_group(sender.name):
            if all(fitting & group for fitting in evidence.values()):
                return Match(frozenset(group))
            evidence[f"the group {sender.name}"] = group
        if not evidence.keys() - set(numbers) | evidence.keys() & set(texts):  # a number among unknown words
            return self._one_of(set(), sender.name)
        if not (agreed := set.intersection(*evidence.values())):
            return Match(why_not=", but ".join(f"{text} is {_listed(fits)}" for text, fits in evidence.items()))
        return self._one_of(agreed, sender.name)

    def _from_platform(self, sender: Sender, shares_keys: bool) -> Match:
        named = self._named(sender)
        shares_keys = shares_keys or (
            sender.platform == "ilias" and bool(self._keyed(sender))
        )  # a login is no accident
        keyed = self._keyed(sender) if shares_keys else set()
        group = self._in_group(sender.name)
        if named & keyed:
            return self._one_of(named & keyed, sender.name)
        # Moodle gives a group a number of its own. Canvas gives it the number of one member.
        if group and (sender.platform != "canvas" or not shares_keys or group & keyed):
            return Match(frozenset(group))
        if not (shares_keys and sender.keys):
            return self._one_of(named, sender.name)
        key = sender.keys[0] if sender.platform == "ilias" else sender.number
        if named:
            other = f"belongs to {_listed(keyed)}" if keyed else "is not on it"
            return Match(why_not=f"the name fits {_listed(named)}, but {key} {other}", perhaps=frozenset(named | keyed))
        if sender.platform == "ilias" or (sender.platform == "canvas" and not self.has_names):  # ILIAS respells accents
            return self._one_of(keyed, f"{sender.name} ({key})")
        keyed = {s for s in keyed if s.platform_number == key or len(s.platform_number) > 2}  # team_3 is not user 3
        if sender.platform == "canvas" and len(keyed) == 1:
            doubt = f"the file has the number of {_listed(keyed)} but is named {sender.name}, so it may be a group's"
            return Match(frozenset(keyed), doubt=doubt)
        is_outsiders = sender.platform == self.platform and not keyed and self.has_names and not self.roster.damage
        return Match(why_not=f"nobody on it is called {sender.name}, and no group is", is_outsiders=is_outsiders)

    def _match(self, sender: Sender, shares_keys: bool) -> Match:
        if sender.platform == NAMELESS:
            return Match(why_not="the file's name does not say whose it is")
        if sender.is_anonymous:
            return Match(why_not="Canvas hides whose it is")
        if sender.platform in ("", "blackboard"):
            return self._plain(sender)
        match = self._from_platform(sender, shares_keys)
        if sender.team and match.students:
            team = self._in_group(sender.team) or self._in_group(sender.team.split()[-1])
            if match.students <= team:
                return Match(frozenset(team))
            return match._replace(doubt=f"it is the work of {sender.team}, whose other members we do not know")
        return match

    def match_all(self, senders: dict[str, Sender]) -> dict[str, Match]:
        platforms = {sender.platform for sender in senders.values()}
        shares_keys = {platform: self._shares_keys(platform, senders.values()) for platform in platforms}
        matches = {key: self._match(sender, shares_keys[sender.platform]) for key, sender in senders.items()}
        for key, match in matches.items():
            if not match.students and (cause := self.roster.likely_cause(senders[key].name)):
                matches[key] = match._replace(why_not=f"{match.why_not} ({cause})")
        return matches
