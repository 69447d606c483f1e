"""How likely each deal is, from what the table has seen and what one seat knows."""
