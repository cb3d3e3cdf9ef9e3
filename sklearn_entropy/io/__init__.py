"""Reading sequence files and writing results."""
