"""Fits the hard bots' networks by self-play. docs/bots.md says how to run it."""
