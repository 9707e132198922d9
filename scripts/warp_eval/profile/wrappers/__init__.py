"""Puts a wrapper in a seam's place."""
