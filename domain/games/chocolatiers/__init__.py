"""Chocolatiers: draft cards, box them, and lay out a display."""
