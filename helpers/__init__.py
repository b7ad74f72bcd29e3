"""The code behind the Simulating Games course.

`war`, `blackjack` and `qwixx` are the games, `display` draws them, and `checks` gives feedback in the
lessons and exercises. Import the one you need by name.
"""
