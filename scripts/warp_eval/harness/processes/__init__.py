"""Cases in processes of their own."""
