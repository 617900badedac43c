"""The hard bot: networks fitted by self-play rank whole turns, and the best few race."""
