"""The hard bot: tree search with exact odds, and a network fitted by self-play at its leaves."""
