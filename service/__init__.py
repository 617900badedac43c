"""The service: HTTP, use cases, the store and the command line."""
