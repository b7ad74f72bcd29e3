"""Terms played at random against a page of plain rules. `python -m tests.benchmarks.terms` plays many more."""

from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.support.term_model import Term


def test_each_mark_is_the_oracles_or_is_held_back():
    run_state_machine_as_test(
        Term, settings=settings(max_examples=8, stateful_step_count=20, suppress_health_check=HealthCheck)
    )
    assert Term.checked > 5 * Term.held_back
