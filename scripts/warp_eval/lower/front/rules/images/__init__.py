"""Rules for filters and other functions of images."""
