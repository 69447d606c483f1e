"""A room's screen as HTML."""
