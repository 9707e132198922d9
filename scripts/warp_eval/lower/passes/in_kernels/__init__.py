"""Passes over what a thread does."""
