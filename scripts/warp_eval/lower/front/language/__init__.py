"""What each construct of the source means."""
