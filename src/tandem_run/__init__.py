"""The Python API: wires a search in one process, records it, and makes its report."""
