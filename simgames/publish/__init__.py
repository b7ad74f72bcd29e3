"""What goes out to students: hand-outs and the site."""
