"""What a computer player says: `speaking` decides when, and `evidence` finds the facts that it cites."""
