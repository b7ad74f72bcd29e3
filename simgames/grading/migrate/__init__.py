"""Open what a release stored. All knowledge of an older format is here, and runs once, as a thing is opened."""
