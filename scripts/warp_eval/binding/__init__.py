"""Finds out by example whether a seam is one of the recipes' operations."""
