"""What the help and the docs show works as it stands."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import Candy

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("README.md"), *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = Candy(ROOT).commands()


def shell_blocks(page):
    return re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)


def run_script(candy, script):
    """In an empty folder with `examples` linked, and this Python as python3."""
    (candy.folder / "examples").symlink_to(ROOT / "examples")
    path = [str(Path(candy.program).parent), str(Path(sys.executable).parent), os.environ["PATH"]]
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script],
        cwd=candy.folder,
        env=os.environ | {"PATH": os.pathsep.join(path), "PYTHONDONTWRITEBYTECODE": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_the_help_works(candy, command):
    example = candy.run(*command.split(), "--help").stdout.split("\nExample:\n")[1]
    assert f"candy {command}" in example
    run_script(candy, example)


@pytest.mark.parametrize("page", filter(shell_blocks, PAGES), ids=lambda page: page.name)
def test_the_commands_on_a_page_work_in_order(candy, page):
    run_script(candy, "\n".join(shell_blocks(page)))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_page_of_commands_follows_the_tables(candy):
    fresh = candy.folder / "commands.md"
    subprocess.run([Path(candy.program).with_name("candy-manual"), "markdown", fresh], check=True)
    stale = "run `cmake --build BUILD --target docs`"
    assert (ROOT / "docs/commands.md").read_text() == fresh.read_text(), stale
