"""Numbers and arrays: their types, their memory, and operations on them."""
