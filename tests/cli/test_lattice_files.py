"""Lattice files that NumPy and pandas wrote, read through the shared library."""

import ctypes
import io
import os
import resource
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

LIBRARY = ctypes.CDLL(str(Path(os.environ["CANDY"]).resolve().with_name("libcandy.so")))
TYPES = [order + code for order in "<>" for code in "?bBhHiIqQefdg"]


class Pattern(ctypes.Structure):
    _fields_ = [
        ("dim", ctypes.c_uint32),
        ("size", ctypes.c_uint64 * 4),
        ("colours", ctypes.POINTER(ctypes.c_uint8)),
    ]


def read(path, colours=2, copy_to=None):
    pattern, error = ctypes.POINTER(Pattern)(), ctypes.create_string_buffer(1024)
    status = LIBRARY.candy_pattern_read(bytes(path), 0, colours, ctypes.byref(pattern), error)
    assert status == 0, error.value
    if copy_to:
        assert LIBRARY.candy_pattern_write(pattern, bytes(copy_to), error) == 0, error.value
    shape = pattern[0].size[: pattern[0].dim][::-1]
    colours = np.ctypeslib.as_array(pattern[0].colours, shape).tolist()
    LIBRARY.candy_pattern_destroy(pattern)
    return colours


def lattice(shape, colours=2):
    return np.random.default_rng(1).integers(colours, size=shape)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)], ids=str)
@pytest.mark.parametrize("order", "CF")
def test_npy_reads_in_every_type_and_byte_order(tmp_path, order, version):
    for dtype in TYPES:
        for dim in range(1, 5):
            array = lattice((2, 3, 4, 5)[-dim:], 2 if "?" in dtype else 64)
            with open(tmp_path / "a.npy", "wb") as file:
                np.lib.format.write_array(file, array.astype(dtype, order=order), version)
            assert read(tmp_path / "a.npy", 64) == array.tolist(), (dtype, dim)


@pytest.mark.parametrize("shape", [(7,), (3, 7), (2, 3, 4, 5)], ids=str)
def test_numpy_reads_the_npy_that_is_written(tmp_path, shape):
    np.save(tmp_path / "a.npy", lattice(shape).astype("uint8"))
    read(tmp_path / "a.npy", copy_to=tmp_path / "b.npy")
    copy = np.load(tmp_path / "b.npy")
    assert copy.dtype == "uint8" and copy.tolist() == lattice(shape).tolist()


WRITERS = {
    "savetxt": lambda a, path: np.savetxt(path, a),
    "savetxt-header": lambda a, path: np.savetxt(path, a, "%3d", ",", header="my tile"),
    "savetxt-title": lambda a, path: np.savetxt(path, a, "%.2f", header="my tile", comments=""),
    "to_csv": lambda a, path: pd.DataFrame(a).to_csv(path),
    "to_csv-tabs": lambda a, path: pd.DataFrame(a).to_csv(path, sep="\t", encoding="utf-16"),
    "to_csv-floats": lambda a, path: pd.DataFrame(a * 1.0).to_csv(path, encoding="utf-8-sig"),
    "to_csv-quoted": lambda a, path: pd.DataFrame(a).to_csv(path, sep=";", quoting=1),
    "to_csv-names": lambda a, path: pd.DataFrame(a).add_prefix("x").to_csv(path),
    "to_csv-label": lambda a, path: pd.DataFrame(a).to_csv(path, index_label="y"),
    "to_string": lambda a, path: pd.DataFrame(a).to_string(path),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("shape, colours", [((2, 2), 2), ((3, 5), 16), ((12, 11), 3), ((9,), 2)])
def test_text_reads_as_it_was_saved(tmp_path, writer, shape, colours):
    WRITERS[writer](lattice(shape, colours), tmp_path / "a.txt")
    assert read(tmp_path / "a.txt", colours) == lattice(shape, colours).tolist()


@pytest.mark.parametrize("without", ["index", "header"])
def test_pandas_may_leave_out_the_index_or_the_header(tmp_path, without):
    pd.DataFrame(lattice((4, 6))).to_csv(tmp_path / "a.csv", **{without: False})
    assert read(tmp_path / "a.csv") == lattice((4, 6)).tolist()


def test_a_pipe_reads_like_a_file(candy):
    text = io.StringIO()
    np.savetxt(text, lattice((300, 200)), "%d")  # longer than the first buffer
    (candy.folder / "a.txt").write_text(text.getvalue())
    study = ["box", "--steps", 1, "--lattices", 1, "--start"]
    piped = candy.json(*study, "/dev/stdin", input=text.getvalue())
    assert piped["series"] == candy.json(*study, "a.txt")["series"]


def test_a_file_too_large_for_a_cap_on_memory_is_refused(candy):
    with open(candy.folder / "big.txt", "wb") as file:
        file.truncate(1 << 30)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))

    assert "big.txt is larger than 256 MiB" in candy.refused(
        "box", "--start", "big.txt", preexec_fn=cap
    )
