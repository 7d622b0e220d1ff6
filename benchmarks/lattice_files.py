"""benchmarks/lattice_files.py PROGRAM: the time to read 10^8 sites from each kind of file.

The file's last colour is too large, so the program reads all of it and then stops.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

SIDE = 10_000
TARGET_SECONDS = 3.0


def npy_header(descr: str, fortran: bool) -> bytes:
    text = repr({"descr": descr, "fortran_order": fortran, "shape": (SIDE, SIDE)}).ljust(117)
    return b"\x93NUMPY\1\0\x76\0" + text.encode() + b"\n"


# name: what comes first, two sites, what ends a row
KINDS = {
    "uint8.npy": (npy_header("|u1", False), b"\0\1", b""),
    "fortran.npy": (npy_header("|u1", True), b"\0\1", b""),
    "int64.npy": (npy_header("<i8", False), bytes(8) + b"\1" + bytes(7), b""),
    "digits.txt": (b"", b"01", b"\n"),
    "spaces.txt": (b"", b"0 1 ", b"\n"),
    "crlf.csv": (b"", b"0,1,", b"\r\n"),
}


def write(path: Path, head: bytes, pair: bytes, end: bytes) -> None:
    row = pair * (SIDE // 2) + end
    with path.open("wb") as file:
        file.write(head)
        for _ in range(SIDE - 1):
            file.write(row)
        file.write(row.removesuffix(pair + end))
        file.write(pair.replace(b"1", b"7").replace(b"\1", b"\7") + end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    program = parser.parse_args().program
    print(f"{'file':12} {'CPU s':>6} {'MiB':>6}   target: {TARGET_SECONDS} s")
    for name, parts in KINDS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            write(path, *parts)
            with subprocess.Popen([program, "box", "--start", path], stderr=subprocess.PIPE) as run:
                message = run.stderr.read() if run.stderr else b""
                usage = os.wait4(run.pid, 0)[2]
        if b"colour 7" not in message:
            raise SystemExit(message.decode())
        print(f"{name:12} {usage.ru_utime + usage.ru_stime:6.2f} {usage.ru_maxrss >> 10:6}")


if __name__ == "__main__":
    main()
