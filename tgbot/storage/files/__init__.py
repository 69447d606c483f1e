"""Documents in a folder."""
