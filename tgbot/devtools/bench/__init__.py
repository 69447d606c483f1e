"""`roundtable bench`. Each part is a module of `parts`; the modules here are what the parts share."""

from tgbot.devtools.bench.command import bench

__all__ = ["bench"]
