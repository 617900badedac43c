"""The rules. Standard library only: no clock, and no I/O beyond reading its own data files."""
