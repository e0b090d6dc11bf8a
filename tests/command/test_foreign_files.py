"""Files that are not read are named. Those of other packages are in interop/test_foreign.py."""

import bz2
import gzip
import lzma
import re
import shlex
import subprocess
import tarfile
from pathlib import Path

import nibabel
import numpy as np
import pandas as pd
import pytest
from conftest import PROGRAM, call, refusal, rows
from trajectories import FRAMES, QUICK, points_read


@pytest.mark.parametrize(("pack", "name"), [(bz2.compress, "bzip2"), (lzma.compress, "xz")])
def test_a_packed_file_is_named_with_the_command_that_unpacks_it(series, pack, name):
    Path("my series").write_bytes(pack(Path(series).read_bytes()))
    message = refusal("run", "my series", *QUICK)
    assert f"my series is packed by {name}" in message
    line = message.rpartition(": ")[2].replace("topotip", shlex.quote(str(PROGRAM)))
    subprocess.run(line, shell=True, check=True)
    call("run", series, "-o", "plain")
    assert rows("DIR/points.csv") == rows("plain/points.csv")


def test_so_is_a_tar_archive(series):
    with tarfile.open("all.tgz", "w:gz") as archive:
        archive.add(series, "inside.csv")
    message = refusal("run", "all.tgz", *QUICK)
    assert "is a tar archive" in message
    subprocess.run(message.rpartition(": ")[2], shell=True, check=True)
    call("run", "inside.csv", *QUICK)


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image, nibabel.Nifti1Pair])
def test_a_scan_is_sent_to_fmri(kind):
    path = "scan.hdr" if kind is nibabel.Nifti1Pair else "scan.nii.gz"
    nibabel.save(kind(FRAMES, np.eye(4)), path)
    assert re.search("is a NIfTI image.* topotip fmri SCAN", refusal("run", path, *QUICK))


def test_the_line_has_the_path_only_where_it_would_work(series):
    pd.read_csv(series).to_parquet("table")
    assert "topotip.run(pandas.read_parquet('table'))" in refusal("run", "table", *QUICK)
    with open("table", "rb") as file:
        assert "read_parquet(PATH)" in refusal("run", "-", *QUICK, stdin=file)
    Path("table.gz").write_bytes(gzip.compress(Path("table").read_bytes()))
    assert re.search(r"gunzip it first.*read_parquet\(PATH\)", refusal("run", "table.gz", *QUICK))


@pytest.mark.parametrize("name", ["PAR1", "CDF", "BZh", "ARROW1", "data_x", "MATLAB", "TITLE"])
@pytest.mark.parametrize("path", ["in.xlsx", "in.h5ad"])
def test_no_table_is_taken_for_one_by_its_header_or_its_name(series, name, path):
    lines = Path(series).read_text().splitlines()[1:]
    Path(path).write_text("\n".join([f"{name},x,y", *lines]))
    assert len(points_read(path, "--time", name)) == len(lines)


def test_no_array_is_taken_for_one_by_its_numbers():
    array = np.frombuffer(b"n+1\0" * 162, dtype="<i4").reshape(FRAMES.shape)
    np.save("in.npy", array)
    assert "6 frames of 9 points" in call("run", "in.npy", *QUICK).stderr
