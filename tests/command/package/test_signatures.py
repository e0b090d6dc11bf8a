"""Every option of the command is a typed, documented keyword."""

import inspect
import re
import runpy
from pathlib import Path

import mypy.api
import pytest
import topotip
from conftest import ROOT, call


def test_the_signatures_are_those_of_the_table():
    script = runpy.run_path(ROOT / "scripts/write_signatures.py")
    for module in script["MODULES"]:
        source = module.read_text()
        without_one = re.sub(r" +alpha: .*\n", "", source)
        assert script["with_signatures"](without_one) == source, "run `make signatures`"


@pytest.mark.parametrize("name", ["run", "fmri", "homology", "compare", "simulate"])
def test_a_function_has_the_options_of_its_command(name):
    function = getattr(topotip, name)
    parameters = inspect.signature(function).parameters
    listed = re.findall(r"^ +(?:-\w, )?--([a-z-]+)", call(name, "--help").stdout, re.MULTILINE)
    assert len(listed) > 10
    for option in set(listed) - {"help"}:
        keyword = "from_" if option == "from" else option.replace("-", "_")
        assert parameters[keyword].annotation is not inspect.Parameter.empty
        assert re.search(rf"^ +{keyword}: \S", function.__doc__, re.MULTILINE)
    assert all(each.kind != each.VAR_KEYWORD for each in parameters.values())


def test_mypy_checks_the_keywords(monkeypatch):
    monkeypatch.setenv("MYPYPATH", str(ROOT / "python"))
    monkeypatch.delenv("PYTHONPATH")
    Path("use.py").write_text(
        "import numpy as np, polars as pl, topotip\n"
        "topotip.run(pl.DataFrame(), dim=[0, 1], columns=['x', 2], cycles='all', box=(1, 2.5))\n"
        "topotip.run([np.ones((9, 2))], alhpa=0.5)\n"
        "topotip.homology('cloud.csv', ties='random')\n"
        "topotip.compare('a.csv', 'b.csv', alpha='half')\n"
    )
    printed = mypy.api.run(["use.py", "--follow-imports=silent", "--ignore-missing-imports"])[0]
    assert re.findall(r"^use.py:(\d): error", printed, re.MULTILINE) == ["3", "4", "5"]
