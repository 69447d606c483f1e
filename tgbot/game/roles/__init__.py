"""What each role is, and which roles make up a table."""
