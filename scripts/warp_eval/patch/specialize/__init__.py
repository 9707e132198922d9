"""Partial evaluation of a route: what a binding settles is worked out, and the rest stays."""
