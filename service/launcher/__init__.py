"""Starts, watches and stops the processes that make up a running Conche."""
