"""Chocolate Bars: craft bars from ingredients and tools."""
