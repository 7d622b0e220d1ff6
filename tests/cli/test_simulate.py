"""`spread` and `box`: their numbers, their options and what they refuse."""

import csv
import json
import math
import os
import pty
import resource
import select
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

DATA = Path(__file__).parents[1] / "data"
SMALL = ("--lattices", 100, "--steps", 8)


def reference_cases():
    cases = defaultdict(list)
    with open(DATA / "simulated.csv") as stream:
        for row in csv.DictReader(stream):
            key = tuple(row[name] for name in ("geometry", "dim", "size", "kappa", "probabilities"))
            cases[key].append(row)
    return [pytest.param(*key, rows, id="-".join(key)) for key, rows in cases.items()]


def by_time(result):
    return {row["t"]: row for row in result["series"]}


@pytest.mark.parametrize("geometry, dim, size, kappa, probabilities, rows", reference_cases())
def test_results_agree_with_an_independent_simulator(
    candy, geometry, dim, size, kappa, probabilities, rows
):
    theirs = int(rows[0]["lattices"])
    ours = min(theirs, 200_000)
    if geometry == "spread":
        command = ["spread", "--start", f"block:{size}"]
    else:
        command = ["box", "--size", size, "--boundary", geometry]
    command += ["--dim", dim, "--kappa", kappa, "--probabilities", probabilities]
    series = by_time(candy.json(*command, "--lattices", ours, "--steps", rows[-1]["t"]))
    for row in rows:
        got = series[int(row["t"])]
        pooled = (int(row["alive"]) + got["alive"]) / (theirs + ours)
        error = math.sqrt(pooled * (1 - pooled) * (1 / theirs + 1 / ours))
        assert abs(got["survival"] - int(row["alive"]) / theirs) <= 4 * error
        expected_error = float(row["standard_error"]) * math.sqrt(theirs / ours)
        error = math.hypot(expected_error, float(row["standard_error"]))
        assert abs(got["mean_unstable"] - float(row["mean_unstable"])) <= 4 * error
        if got["alive"] >= 1000:
            assert got["mean_unstable_error"] == pytest.approx(expected_error, rel=0.1)


def test_one_dimension_has_the_exact_values(candy):
    lattices = 2_000_000
    series = candy.json("spread", "--dim", 1, "--steps", 5, "--lattices", "2e6")["series"]
    alive = [1, 1 / 2, 69 / 256, 5125 / 32768, 404275 / 4194304, 1065677305 / 17179869184]
    unstable = [3, 7 / 4, 1, 615 / 1024, 6203 / 16384, 2077317 / 8388608]
    for row, p, mean in zip(series, alive, unstable, strict=True):
        assert abs(row["survival"] - p) <= 4 * math.sqrt(p * (1 - p) / lattices)
        assert abs(row["mean_unstable"] - mean) <= 4 * row["mean_unstable_error"]


def test_the_start_is_reported_exactly(candy):
    """The 3 x 3 block has squared distances 4 x 1 + 4 x 2, and four neighbours lie 2 away."""
    first = candy.json("spread", *SMALL)["series"][0]
    assert (first["survival"], first["survival_high"]) == (1, 1)
    assert (first["mean_unstable"], first["mean_unstable_error"]) == (13, 0)
    assert first["mean_square_radius"] == pytest.approx((12 + 4 * 4) / 13)
    assert first["mean_square_radius_error"] == 0


def test_no_row_is_left_out_when_all_have_died(candy):
    result = candy.json("spread", "--dim", 1, "--colours", 8, "--lattices", 50, "--steps", 100)
    series = by_time(result)
    assert {*range(17), 32, 64, 100} <= set(series)
    last = series[100]
    assert (last["alive"], last["survival_low"], last["mean_square_radius"]) == (0, 0, None)
    assert sum(row["stopped"] for row in series.values()) == 50


def test_the_mean_stopping_time_does_not_depend_on_the_recorded_times(candy):
    command = ("spread", "--dim", 1, "--lattices", 1000, "--steps", 10)
    series = candy.json(*command, "--times", "all")["series"]
    died = sum(row["stopped"] for row in series)
    stopping = candy.json(*command, "--times", "10")["stopping_time"]
    assert stopping["died"] == died
    assert stopping["mean"] == pytest.approx(sum(r["t"] * r["stopped"] for r in series) / died)


def test_one_lattice_has_no_errors(candy):
    first = candy.json("spread", "--lattices", 1, "--steps", 0)["series"][0]
    assert first["mean_unstable"] == 13
    assert first["mean_unstable_error"] is first["mean_square_radius_error"] is None


def test_censored_lattices_are_alive_and_make_the_means_unknown(candy):
    result = candy.json("spread", "--lattices", 200, "--escape", 60, "--avalanches")
    first, last = result["series"][0], result["series"][-1]
    assert (first["censored"], first["mean_unstable"]) == (0, 13)
    assert last["alive"] >= last["censored"] > 100
    assert last["mean_unstable"] is last["mean_square_radius"] is None
    assert result["avalanches"]["size"]["mean"] is None
    assert sum(b["died"] + b["alive"] for b in result["avalanches"]["size"]["histogram"]) == 200


def test_a_box_reports_density_and_site_updates(candy):
    result = candy.json("box", "--size", "7x5", "--colours", 3, *SMALL)
    series = result["series"]
    assert result["run"]["site_updates"] == 35 * sum(row["alive"] for row in series[:-1])
    assert [row["density"] * 35 for row in series] == pytest.approx(
        [row["mean_unstable"] for row in series]
    )


def test_a_box_with_a_background_starts_from_a_block(candy):
    result = candy.json("box", "--size", 20, "--background", "chessboard", "--avalanches", *SMALL)
    assert (result["study"]["start"], result["study"]["block"]) == ("block", 3)
    assert result["series"][0]["mean_unstable_error"] == 0
    assert result["avalanches"]["spanning"] == result["avalanches"]["spanned"] / 100


@pytest.mark.parametrize(
    "options, expected",
    [
        ("box --size 4x5x6", {"dim": 3, "size": [4, 5, 6], "boundary": "periodic"}),
        ("box --size 6 --dim 1 --boundary=open", {"size": [6], "boundary": "open"}),
        ("box --start row.txt", {"dim": 1, "size": [5]}),
        ("box --start row.txt --size 10 --background chessboard", {"size": [10]}),
        ("spread --start row.txt", {"dim": 1, "pattern": {"size": [5], "sites": "00011"}}),
        ("spread --probabilities 0.333,0.333,0.333", {"colours": 3, "weights": [1, 1, 1]}),
        ("spread --probabilities 1/4,0,0.75", {"probabilities": [0.25, 0, 0.75]}),
        ("spread --colors 4 --kappa 5", {"colours": 4, "block": 5, "dim": 2, "seed": 1}),
        ("spread --times 5,2,5", {"times": [2, 5, 8]}),
        ("spread --times every:3", {"times": [0, 3, 6, 8]}),
        ("spread --seed 9_007_199_254_740_993", {"seed": "9007199254740993"}),
        ("spread --memory 1.5GiB --vector portable --threads 3", {"lattices": 100}),
    ],
)
def test_options_give_the_recorded_study(candy, options, expected):
    (candy.folder / "row.txt").write_text("00011\n")
    study = candy.json(*options.split(), *SMALL)["study"]
    assert {name: study[name] for name in expected} == expected


@pytest.mark.parametrize(
    "options, cause",
    [
        ("spread --dim 5", "--dim"),
        ("spread --kappa 1", "--kappa"),
        ("spread --lattices 0", "--lattices"),
        ("spread --steps -1", "--steps"),
        ("spread --seed 1.5", "--seed"),
        ("spread --probabilities 0.5,0.6", "sum to 1.1"),
        ("spread --colours 3 --probabilities 0.5,0.5", "--colours is 3"),
        ("spread --start random", "for box"),
        ("spread --start block:0", "block:B"),
        ("spread --start nowhere.txt", "nowhere.txt"),
        ("spread --background chesboard", "a file or chessboard"),
        ("spread --start tile.txt --background row.txt", "row.txt"),
        ("spread --start row.txt --background tile.txt", "dimension 1"),
        ("spread --background row.txt", "--background row.txt"),
        ("spread --times 3,x", "--times has 'x'"),
        ("spread --times 65", "--steps is 64"),
        ("spread --times all --steps 20000", "every:2 would fit"),
        ("spread --times every:0", "every:N"),
        ("spread --shard 4/4", "from 0 to 3"),
        ("spread --shard 1", "I/N"),
        ("spread --threads 0", "--threads"),
        ("spread --memory 8", "--memory"),
        ("spread --backend gpu", "auto, cuda or cpu"),
        ("spread --lattices 1e12 --out nowhere/r.json", "--out"),
        ("spread --start row.txt --out ./row.txt", "overwrite"),
        ("spread --out survival.PNG", "'candy plot' charts it"),
        ("box --size 8 --out state.npy", "'candy show' draws or saves"),
        ("spread --out -", "--json prints"),
        ("spread --precision 1e-6 --checkpoint nowhere/c", "cannot write 'nowhere/c'"),
        ("spread --precision 1e-6 --records nowhere/r", "cannot write 'nowhere/r'"),
        ("spread --precision 1e-6 --time-limit 1h", "needs --checkpoint"),
        ("box", "--size"),
        ("box --size 8x", "--size"),
        ("box --size 3x3x3x3x3", "--size"),
        ("box --size 8x8 --dim 3", "--dim is 3"),
        ("box --size 2", "periodic"),
        ("box --size 8 --start row.txt", "5 sites along x"),
        ("box --size 8 --start random --background tile.txt", "--background"),
        ("box --size 8 --boundary closed", "periodic or open"),
    ],
)
def test_bad_input_is_refused_with_its_cause(candy, options, cause):
    (candy.folder / "row.txt").write_text("00011\n")
    (candy.folder / "tile.txt").write_text("01\n10\n")
    assert cause in candy.refused(*options.split())
    assert sorted(os.listdir(candy.folder)) == ["row.txt", "tile.txt"]


def test_the_table_shows_the_numbers_and_ends_in_a_sentence(candy):
    command = ("box", "--size", 5, "--colours", 3, *SMALL)
    alive = candy.json(*command)["series"][-1]["alive"]
    lines = candy.run(*command).stdout.splitlines()
    assert ["8", str(alive), f"{alive / 100:.6f}"] in [line.split()[:3] for line in lines]
    assert lines[-1].startswith(f"At step 8 the reaction is still going in {alive} of 100")


def test_only_auto_says_which_back_end_it_took(candy):
    done = candy.run("spread", *SMALL, "--json")
    assert f"using the {json.loads(done.stdout)['run']['backend']} back end (" in done.stderr
    assert candy.run("spread", *SMALL, "--backend", "cpu").stderr == ""


def test_a_terminal_gets_the_rate_and_the_time_left(candy):
    screen, terminal = pty.openpty()
    command = [candy.program, "spread", "--dim", "1", "--lattices", "1e12", "--backend", "cpu"]
    with subprocess.Popen(command, stderr=terminal, stdout=subprocess.DEVNULL) as process:
        os.close(terminal)
        shown = b""
        try:
            while b" left" not in shown and len(shown) < 1000:
                assert select.select([screen], [], [], 60)[0], "no progress was shown"
                shown += os.read(screen, 100)
        finally:
            process.kill()
            os.close(screen)
    assert b"% of 1000000000000 lattices" in shown and b" a second, " in shown


def test_a_result_that_cannot_be_saved_goes_to_another_file(candy):
    message = candy.run("spread", *SMALL, "--out", "/dev/full", status=1).stderr
    (kept,) = candy.folder.iterdir()
    assert kept.name in message
    assert json.loads(kept.read_text())["series"] == candy.json("spread", *SMALL)["series"]


def test_a_result_that_no_disk_takes_is_printed_and_the_old_file_stays(candy):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (candy.folder / "r.json").write_text("old")
    done = candy.run("spread", *SMALL, "--out", "r.json", status=1, preexec_fn=fill_the_disk)
    assert json.loads(done.stdout)["lattices"] == 100
    assert [file.read_text() for file in candy.folder.iterdir()] == ["old"]
