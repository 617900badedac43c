"""Everything that knows Redis. docs/log-format.md specifies what it keeps."""
