"""Signing up, and knowing who is calling."""
