"""Computer players against each other, to measure their strength."""
