"""Figures as a table for a person."""

import os
import platform
from collections.abc import Sequence

import click

from tgbot.devtools.bench.figures import Figure

VERDICTS = {True: click.style("met", fg="green"), False: click.style("missed", fg="red", bold=True), None: ""}


def heading(full: bool) -> str:
    machine = (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    )
    sizes = "Full sizes." if full else "Reduced sizes: the targets are stated for those of --full."
    return f"{machine}, Python {platform.python_version()}. {sizes}"


def section(title: str, figures: Sequence[Figure]) -> str:
    rows = [
        (f.name, _amount(f.value, f.unit), _beside(f), _target(f)) for f in figures if f.value is not None
    ]
    name, value, beside, target = (max(len(row[column]) for row in rows) for column in range(4))
    lines, cells = ["", click.style(title, bold=True)], iter(rows)
    for figure in figures:
        if figure.value is None:
            lines.append(f"  {figure.name}: skipped. {figure.note}")
        else:
            a, b, c, d = next(cells)
            lines.append(f"  {a:{name}}  {b:>{value}}  {c:{beside}}  {d:{target}}  {VERDICTS[figure.met]}")
    return "\n".join(line.rstrip() for line in lines)


def summary(figures: Sequence[Figure]) -> str:
    verdicts = [figure.met for figure in figures]
    return f"\nTargets: {verdicts.count(True)} met, {verdicts.count(False)} missed."


def _amount(value: float | None, unit: str) -> str:
    assert value is not None
    decimals = 0 if isinstance(value, int) or value >= 100 else 1 if value >= 10 else 2
    return f"{value:,.{decimals}f} {unit}".rstrip()


def _beside(figure: Figure) -> str:
    if figure.ratio is None:
        return ""
    return f"{figure.ratio:.2f}× {figure.baseline_name} ({_amount(figure.baseline, figure.unit)})"


def _target(figure: Figure) -> str:
    bounds = (("≤ {:,}", figure.at_most), ("≥ {:,}", figure.at_least), ("≤ {}×", figure.within))
    return ", ".join(form.format(bound) for form, bound in bounds if bound is not None)
