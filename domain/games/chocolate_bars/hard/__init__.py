"""The hard bot: a network fitted by self-play ranks the crafts, and the best few race."""
