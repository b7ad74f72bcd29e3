"""The code behind the Simulating Games course.

`war`, `blackjack` and `qwixx` are the games, `display` draws them, `checks` gives feedback in the
exercises, and `classroom` holds the instructor's tools. Import the one you need by name.
"""
