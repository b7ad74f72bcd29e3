"""From hand-ins to marks, feedback and a file for the gradebook."""
