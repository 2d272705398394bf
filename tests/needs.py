"""Skips a folder of tests whose libraries are missing."""

import importlib.util

import pytest


def unless_installed(*modules):
    """A `pytest_pycollect_makemodule` hook."""
    missing = [name for name in modules if not importlib.util.find_spec(name)]

    class Skipped(pytest.Module):
        def collect(self):
            pytest.skip(f"{missing[0]} is not in reach: `make test` sets it up, or says why not")

    def hook(module_path, parent):
        return Skipped.from_parent(parent, path=module_path) if missing else None

    return hook
