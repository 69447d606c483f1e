"""A room's commands, each with the rule that it follows."""
