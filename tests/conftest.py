import os
from pathlib import Path

import pytest
from hypothesis import settings

# The tests use what `make assets` has fetched, and never the network.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the sample data (../shared/data) is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def furniture():
    from tandem_sim.furniture import Furniture

    return Furniture()
