import os

import matplotlib.pyplot as plt
import pytest
from hypothesis import settings

plt.switch_backend("Agg")
# This inherits from Hypothesis's own profile, which is derandomised if CI is set.
settings.register_profile("quick", settings(deadline=None, max_examples=30))
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """Run the whole suite in parallel. Named files, and a run with -n or --pdb, are left alone."""
    option = config.option
    is_worker = hasattr(config, "workerinput")
    if getattr(option, "numprocesses", 0) is None and not (
        option.file_or_dir or option.usepdb or is_worker
    ):
        option.numprocesses, option.maxprocesses, option.dist = "auto", 4, "worksteal"
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each worker has one core
    return (yield)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def write_file(tmp_path):
    """A function that writes text or bytes to a file, and returns its path."""

    def write_file(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return write_file
