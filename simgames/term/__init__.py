"""A whole term: its totals, and putting it away."""
