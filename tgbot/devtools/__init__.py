"""Tools for development: the stand-in for Telegram, the demo, the arena and the benchmarks."""
