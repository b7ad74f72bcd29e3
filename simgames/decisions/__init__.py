"""The instructor's sheet of decisions, and the files of marks that assistants send back."""
