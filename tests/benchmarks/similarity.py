"""What similarity.html finds among independent answers with planted copies, and what it flags falsely."""

from dataclasses import replace

from simgames.intake.answers import answers_in
from simgames.similarity.public import SHARE_FOR_A_COPY, package_source, public_solution, share_of_solution
from simgames.similarity.ranking import Text, given_texts, passages_in, ranked_pairs
from tests.support.samples import exercise, notebook_of
from tests.support.written_class import copies, independent

EXERCISES = "war", "blackjack", "qwixx_2_plan"


def measure(name):
    """The ranked pairs, the pairs that were planted, and each student's share of the public solution."""
    answers = independent(name) | copies(name)
    works = [Text.of(student, answers_in(notebook_of(name, own))) for student, own in answers.items()]
    solution = replace(public_solution(name), label="solution")
    pairs = ranked_pairs(works, [solution, package_source()], passages_in(given_texts(exercise(name).released)))
    planted = {frozenset([student, own["copied_from"]]): student for student, own in copies(name).items()}
    return pairs, planted, {work.label: share_of_solution(exercise(name), work) for work in works}


def names(pair):
    return frozenset([pair.first.label, pair.second.label])


def is_false(pair, planted):
    """Two who copied from the same place are rightly shown together."""
    return not any(names(pair) <= one | other for one in planted for other in planted if one & other)


if __name__ == "__main__":
    for name in EXERCISES:
        pairs, planted, shares = measure(name)
        print(f"{name}: {len(shares)} submissions")
        for rank, pair in enumerate(pairs, 1):
            if names(pair) in planted:
                verdict = "found" if pair.stands_out else "MISSED"
                print(f"  {verdict:7}{planted[names(pair)]:18}{pair.share:5.0%}, rank {rank}")
        false = [pair for pair in pairs if is_false(pair, planted)]
        print(f"  {sum(pair.stands_out for pair in false)} false pairs stand out. The highest:")
        print("    " + ", ".join(f"{' and '.join(sorted(names(pair)))} {pair.share:.0%}" for pair in false[:4]))
        flagged = ", ".join(f"{student} {share:.0%}" for student, share in shares.items() if share >= SHARE_FOR_A_COPY)
        honest = max(shares[student] for student in independent(name))
        print(f"  Flagged as the public solution: {flagged}. Most in an independent answer: {honest:.0%}")
