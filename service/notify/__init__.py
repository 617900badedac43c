"""Telling people what has happened: streams, long polls and webhooks."""
