"""Passes over the host's statements."""
