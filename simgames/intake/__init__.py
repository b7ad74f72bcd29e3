"""From what students hand in to notebooks that can be run, and to whose they are."""
