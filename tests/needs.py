"""Skips a folder of tests whose libraries are missing."""

import importlib.util

import pytest

_REASONS = {
    "tandem_msgs": "ROS is not in reach: `make test` sets it up, given cmake, g++ and python3-dev",
    "unitree_sdk2py": "the Unitree SDK is not installed: `make test` installs it",
}


def unless_installed(*modules):
    """A `pytest_pycollect_makemodule` hook."""
    missing = [name for name in modules if not importlib.util.find_spec(name)]

    class Skipped(pytest.Module):
        def collect(self):
            pytest.skip(_REASONS[missing[0]])

    def hook(module_path, parent):
        return Skipped.from_parent(parent, path=module_path) if missing else None

    return hook
