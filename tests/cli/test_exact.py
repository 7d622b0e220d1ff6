"""`candy exact` as users meet it. The mathematics is tested in tests/exact."""

import re
import resource
from fractions import Fraction

import pytest


def prose(done):
    return " ".join(done.stdout.split())


def test_json_has_the_papers_constants_for_one_step(candy):
    found = candy.json("exact", "--steps", 1)
    assert (found["p_unstable"], found["p_interior"]) == ("5/8", "1/2")
    assert found["p_stable"] == [["1/2", "3/4", "1/2"], ["3/4", "1/2", "1/2"], ["1/2", "1/2", "0"]]
    assert found["gap_sums"] == ["1/2", "3/2", "3/2", "2"]
    assert (found["max_gap_sum"], found["contraction"]) == ("2", "5/4")
    assert found["proves_stability"] is False
    assert found["windows"]["p_unstable"]["unstable"] == [1, 1, 1, 0, 0]
    one_two = [case["chance"] for case in found["cases"] if (case["n"], case["m"]) == (1, 2)]
    assert one_two == ["0", "0", "0", "1/2", "1/2"]


def test_the_search_ends_in_the_papers_theorem(candy):
    found = candy.json("exact")
    assert found["searched"] == ["5/4", "121/96", "55705/49152", "200344049/201326592"]
    assert (found["steps"], found["proves_stability"], found["limit"]) == (4, True, None)
    assert "at most (I/3) c_4^floor(t/4), where c_4 ~ 0.995120" in found["conclusion"]
    assert prose(candy.run("exact")).endswith(found["conclusion"])


def test_text_shows_the_papers_cases(candy):
    text = prose(candy.run("exact", "--steps", 1))
    assert "unstable 00010 00011 3/8 unstable 00011 00011 5/8" in text
    assert "stable (1, 2) 10010 01111 1/2" in text
    assert "This proves nothing" in text
    assert "Theorem" not in text


def test_a_search_that_fails_says_that_it_proves_nothing(candy):
    found = candy.json("exact", "--probabilities", "0.1,0.9", "--max-steps", 3)
    assert (found["steps"], found["proves_stability"]) == (3, False)
    assert found["probabilities"] == ["1/10", "9/10"]
    assert "proves nothing" in found["conclusion"]
    assert "--max-steps" in found["limit"]


def test_kappa_two_gets_the_same_bound(candy):
    found = candy.json("exact", "--kappa", 2, "--steps", 1)
    assert Fraction(found["contraction"]) == (
        Fraction(found["p_unstable"]) + Fraction(found["max_gap_sum"]) / 2
    )
    # A recoloured site between two others escapes only if it differs from both.
    assert found["p_unstable"] == "3/4"
    assert "holds for kappa = 2" in found["conclusion"]
    assert candy.json("exact", "--kappa", 2, "--colours", 3)["proves_stability"] is True


@pytest.mark.parametrize("args", [[], ["--steps", 4], ["--interval", "0.4,0.6"]])
def test_kappa_two_with_two_colours_says_why_no_proof_exists(candy, args):
    found = candy.json("exact", "--kappa", 2, *args)
    assert found["proves_stability"] is False
    assert "two chessboards" in found["conclusion"]


def test_too_many_cases_are_left_out_and_the_text_says_so(candy):
    args = ("exact", "--kappa", 8, "--steps", 1)
    assert candy.json(*args)["cases"] is None
    assert "more than 4096 cases" in candy.run(*args).stdout


def test_a_short_interval_is_certified(candy):
    found = candy.json("exact", "--interval", "0.49,0.51")
    assert found["proves_stability"] is True
    cells = found["cells"]
    assert [cell["from"] for cell in cells] + [0.51] == [0.49] + [cell["to"] for cell in cells]
    assert all(Fraction(cell["contraction_bound"]) < 1 for cell in cells)
    assert "for any 0.49 <= p <= 0.51" in found["conclusion"]


def test_an_interval_that_fails_names_the_place(candy):
    found = candy.json("exact", "--interval", "0.4,0.9", "--max-steps", 3)
    assert (found["proves_stability"], found["failed_at"], found["cells"]) == (False, 0.9, [])
    assert "proves nothing" in found["conclusion"]


def test_a_start_is_followed_exactly(candy):
    (candy.folder / "start.txt").write_text("000\r\n")
    for start in ("block:3", "start.txt"):
        series = candy.json("exact", "--start", start, "--steps", 2)["series"]
        assert [row["survival"] for row in series] == ["1", "1/2", "69/256"]
        assert [row["mean_unstable"] for row in series] == ["3", "7/4", "1"]
    assert "5125/32768" in candy.run("exact", "--start", "block:3").stdout


def test_a_ring_of_three_is_alive_while_its_sites_agree(candy):
    series = candy.json("exact", "--size", 3, "--steps", 2)["series"]
    assert [row["survival"] for row in series] == ["1/4", "1/16", "1/64"]


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["--steps", 1], r"$\frac{5}{8}$"),
        ([], r"$\frac{200344049}{201326592}$"),
        (["--max-steps", 2], "-{}-max-steps"),
        (["--interval", "0.499,0.5"], r"$0.499 \le p \le 0.5$"),
        (["--start", "block:3"], r"$\frac{69}{256}$"),
    ],
)
def test_latex_is_balanced_and_has_the_result(candy, args, expected):
    latex = candy.run("exact", *args, "--latex").stdout
    assert expected in " ".join(latex.split())
    assert latex.count("{") == latex.count("}")
    assert latex.count(r"\begin") == latex.count(r"\end")
    assert not re.search(r"[$^_<]", re.sub(r"\$[^$]*\$", "", latex))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--steps", 12], r"k = 12 needs [\d.]+ PiB of memory"),
        (["--steps", 6, "--memory", "100M"], r"needs \d+ MiB of memory, but only 100 MiB"),
        (["--steps", 32, "--kappa", 32, "--colours", 64], r"needs .*10\^\d+ bytes"),
        (["--start", "block:3", "--steps", 25], "needs .* of memory"),
        (["--steps", 0], "--steps"),
        (["--dim", 2], "--dim 1 only"),
        (["--probabilities", "0.5,0.6"], "sum to 1"),
        (["--steps", 2, "--max-steps", 3], "only one"),
        (["--json", "--latex"], "not both"),
        (["--interval", "0.7,0.3"], "lower first"),
        (["--interval", "0.4,0.6", "--colours", 3], "two colours"),
        (["--interval", "0.4,0.6", "--probabilities", "0.5,0.5"], "--probabilities"),
        (["--interval", "0.4,0.6", "--start", "block:3"], "belong to the proof"),
        (["--start", "random"], "--size"),
        (["--start", "missing.txt"], "missing.txt"),
    ],
)
def test_bad_input_is_refused_with_its_cause(candy, args, message):
    assert re.search(message, candy.refused("exact", *args))


def test_the_processs_own_memory_limit_is_respected(candy):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 28, 1 << 28))

    assert "only 224 MiB" in candy.refused("exact", "--steps", 6, preexec_fn=limit)
