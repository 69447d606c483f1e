"""One server process: its settings, wiring, logs and metrics."""
