"""The `conche` command: one module for each subcommand."""
