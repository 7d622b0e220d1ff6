"""scripts/tidy.py BUILD FILE...: runs clang-tidy on each file, as that build compiles it.

clang-tidy cannot read nvcc's command lines, so the kernels are checked as the tests compile them
for the CPU. A file that the build leaves out takes the options of its neighbours.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path


def write_database(build: Path, folder: Path) -> None:
    """Keeps one entry for each file, and none of nvcc's."""
    entries = json.loads((build / "compile_commands.json").read_text())
    kept = {entry["file"]: entry for entry in entries if "/nvcc " not in entry["command"]}
    (folder / "compile_commands.json").write_text(json.dumps(list(kept.values())))


def tidy(database: str, file: str) -> bool:
    command = ["clang-tidy", "--quiet", "-p", database, file]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build, *files = sys.argv[1:]
    files.sort(key=lambda file: file.endswith(".c"))  # the slow ones first
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(cores) as pool:
        write_database(Path(build), Path(database))
        clean = list(pool.map(partial(tidy, database), files))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
