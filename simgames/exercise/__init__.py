"""An exercise: reading its source, labelling its cells, validating it, and making the students' version."""
