"""The parts of the audit: cases, their outcomes, and what a route did while it ran them."""
