"""The life of a match, the same for every game: seats, start, clocks, leaving and undo."""
