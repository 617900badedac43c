"""The use cases of a match: the one command handler, and the queries."""
