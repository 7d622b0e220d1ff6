"""How any command's arguments are read."""

import os
import re
import subprocess

import pytest

SMALL = ["spread", "--steps", 2, "--lattices", 10]


def test_the_version_says_which_optional_parts_were_built(candy):
    first, *parts = candy.run("--version").stdout.splitlines()
    assert re.fullmatch(r"candy \d+\.\d+\.\d+", first)
    assert [part.split(":")[0] for part in parts] == ["CUDA", "MPI", "pictures"]


@pytest.mark.parametrize(
    "words", [["--lattices", "1e3"], ["--lattices", "1_000"], ["--lattices=1000"]], ids=" ".join
)
def test_a_count_may_be_written_as_people_write_it_and_the_last_wins(candy, words):
    assert candy.json(*SMALL, *words)["lattices"] == 1000


def test_thirds_to_three_places_are_thirds(candy):
    rounded = candy.json(*SMALL, "--probabilities", "0.333,0.333,0.333")
    exact = candy.json(*SMALL, "--colors", 3)
    assert (rounded["study"], rounded["series"]) == (exact["study"], exact["series"])


@pytest.mark.parametrize(
    "words, message",
    [
        ("spread --latices 5", "no option --latices; did you mean --lattices?"),
        ("spread --sede=5", "no option --sede; did you mean --seed?"),
        ("spread --lat 5", "no option --lat; did you mean --lattices?"),
        ("spread -steps 5", "no option -steps; did you mean --steps?"),
        ("spread --qwxz", "no option --qwxz; see 'candy spread --help'"),
        ("spread --steps", "--steps needs a value"),
        ("spread --out --json", "--out needs a value"),
        ("spread --json=yes", "--json takes no value"),
        ("spread --steps 1.5", "--steps is '1.5', but must be a whole number"),
        ("spread --steps -1", "--steps is '-1', but must be a whole number"),
        ("spread --backend gpu", "must be auto, cuda or cpu"),
        ("spread 5", "takes only options, but was given '5'"),
        ("spraed", "did you mean 'spread'?"),
        ("qwxz", "'candy --help' lists them"),
        ("--steps 5", "a command must come first"),
        ("", "a command must come first"),
    ],
)
def test_a_mistake_is_named(candy, words, message):
    assert message in candy.refused(*words.split())


def test_help_can_be_asked_for_in_three_ways_and_runs_nothing(candy):
    text = candy.run("spread", "--help").stdout
    assert candy.run("help", "spread").stdout == text
    assert candy.run("spread", "--out", "result.json", "-h").stdout == text
    assert os.listdir(candy.folder) == []


def test_no_command_has_two_options_of_one_name(candy):
    for command in candy.commands():
        options = candy.options(command)
        assert len(options) == len(set(options)), command


def test_output_that_cannot_be_written_is_a_failure(candy):
    with open("/dev/full", "w") as full:
        done = subprocess.run([candy.program, "--help"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"candy: cannot write to standard output\n")
