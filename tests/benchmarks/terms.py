"""Play many terms against the oracle of tests/support/term_model.py. Arguments: how many, and a seed."""

import sys

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.support.term_model import Term

if __name__ == "__main__":
    terms, first_seed = map(int, sys.argv[1:] or [300, 0])
    long = settings(
        max_examples=terms,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # shrinking a failure would take hours
        suppress_health_check=HealthCheck,
    )
    run_state_machine_as_test(seed(first_seed)(Term), settings=long)
    print(f"{Term.checked:,} marks were checked, and none was wrong. {Term.held_back:,} were held back for a conflict.")
