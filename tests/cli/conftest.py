"""The `candy` fixture runs the program named by $CANDY in the test's own empty folder."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest


class Candy:
    def __init__(self, folder):
        self.program = str(Path(os.environ["CANDY"]).resolve())
        self.folder = folder

    def run(self, *args, status=0, **options):
        """Runs the program and checks its exit status."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("timeout", 300)
        command = [self.program, *map(str, args)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def refused(self, *args, **options):
        """The message for bad input, which must leave standard output empty."""
        done = self.run(*args, status=2, **options)
        assert done.stdout == ""
        return done.stderr

    def commands(self):
        """The names that --help lists."""
        listing = self.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        return re.findall(r"^  (\S+(?: \S+)?)(?:  |$)", listing, re.M)

    def options(self, command):
        return re.findall(r"^  (--[\w-]+)", self.run(*command.split(), "--help").stdout, re.M)


@pytest.fixture
def candy(tmp_path):
    return Candy(tmp_path)
