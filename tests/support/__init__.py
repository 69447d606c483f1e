"""What the tests share: fixtures and shortcuts for setting a scene."""
