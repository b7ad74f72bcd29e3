"""The course on the web: a book to read, and its notebooks to run in the browser."""
