"""Exports, and checking them offline. docs/audit.md specifies both."""
