"""What the games accept as a `seed`."""

import numpy as np

# A whole number gives the same game each time, and None gives a new one. A NumPy generator gives the next game in
# its own sequence.
Seed = int | np.random.Generator | None
