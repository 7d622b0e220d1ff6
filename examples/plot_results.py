#!/usr/bin/env python3
"""Reads results into pandas, and plots survival and the unstable count with their 95% bands.

candy spread --colours 2 --out two.json
candy spread --colours 3 --out three.csv
examples/plot_results.py two.json three.csv --out survival.png
"""

import argparse
import json
from pathlib import Path

import pandas as pd
from matplotlib import rcParams
from matplotlib.figure import Figure


def read_series(path: Path) -> pd.DataFrame:
    """One row per recorded time. A value that is unknown reads as NaN."""
    if path.suffix.lower() == ".csv":
        return pd.read_csv(path)
    return pd.DataFrame(json.loads(path.read_bytes())["series"], dtype=float)


def plot(results: dict[Path, pd.DataFrame]) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    survival, unstable = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
    for path, series in results.items():
        rows = series[(series.t > 0) & (series.alive > 0)]
        survival.plot(rows.t, rows.survival, label=path.stem)
        survival.fill_between(rows.t, rows.survival_low, rows.survival_high, alpha=0.3)
        mean, margin = rows.mean_unstable, 1.96 * rows.mean_unstable_error
        unstable.plot(rows.t, mean)
        unstable.fill_between(rows.t, mean - margin, mean + margin, alpha=0.3)
    survival.set(xscale="log", yscale="log", xlabel="step", ylabel="survival")
    unstable.set(xscale="log", yscale="log", xlabel="step", ylabel="mean unstable sites")
    for label in survival.legend().get_texts():
        label.set_parse_math(False)  # a $ in a file's name is only text
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description="Plot results of candy spread or candy box.")
    parser.add_argument("results", nargs="+", type=Path, help="JSON or CSV files")
    parser.add_argument("--out", type=Path, default=Path("results.png"), help="PNG, SVG or PDF")
    args = parser.parse_args()

    results = {path: read_series(path) for path in args.results}
    columns = ["t", "alive", "survival", "survival_low", "survival_high"]
    last = pd.DataFrame({path: rows[columns].iloc[-1] for path, rows in results.items()}).T
    print(last.astype({"t": int, "alive": int}).to_string())
    rcParams["svg.fonttype"] = "none"  # keeps text editable
    plot(results).savefig(args.out)


if __name__ == "__main__":
    main()
