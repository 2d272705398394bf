import importlib.util

import pytest


class WithoutRos(pytest.Module):
    def collect(self):
        pytest.skip("ROS is not in reach: `make test` sets it up")


def pytest_pycollect_makemodule(module_path, parent):
    if not importlib.util.find_spec("tandem_msgs"):
        return WithoutRos.from_parent(parent, path=module_path)
    return None
