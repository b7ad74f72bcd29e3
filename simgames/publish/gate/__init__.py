"""The one gate, which reads the bytes of whatever goes out. Start with checking.py."""
