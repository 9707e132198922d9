"""Loops: what they run over, what they carry, and how their turns become threads."""
