"""Rules for functions that sort, search, count or run along an axis."""
