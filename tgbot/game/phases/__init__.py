"""The stages of the base game."""
