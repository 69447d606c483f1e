"""Game records: their format, and replaying them."""
