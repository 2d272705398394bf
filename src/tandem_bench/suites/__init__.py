"""The suites, by name. Each is one module with a `SUITE`."""

from tandem_bench.suites import instance, not_found, sequence

SUITES = {"instance": instance.SUITE, "not-found": not_found.SUITE, "sequence": sequence.SUITE}
