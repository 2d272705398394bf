"""Each node's resident memory over many goals in a row on the simulated graph.

Run it with `.venv/ros/env.sh` sourced, and `tests` and `launch` added to PYTHONPATH.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import click
import psutil

from ros_graph import graph, result_of
from stages import write_flat

GOALS = ("a bed", "a bed", "a sofa", "a sofa")
REPORT_EVERY = 10


def resident_mb(process):
    """With all of each shared library and segment, and with only this process's share of them."""
    memory = psutil.Process(process.pid).memory_full_info()
    return round(memory.rss / 1e6), round(memory.pss / 1e6)


@click.command()
@click.option("--goals", default=100)
@click.option("--speed", default="4")
def main(goals, speed):
    with tempfile.TemporaryDirectory() as folder:
        folder, verdicts = Path(folder), Counter()
        settings = "planner: {limits: {questions: 0, path_m: 15}}"
        with graph(folder, settings, scene=write_flat(folder), speed=speed) as (processes, user):
            for number in range(1, goals + 1):
                result = result_of(user.find(GOALS[number % len(GOALS)])[1], 300).result
                verdicts[result.verdict or result.reason] += 1
                if number % REPORT_EVERY == 0:
                    megabytes = {
                        name: resident_mb(process) for name, process in processes.running.items()
                    }
                    click.echo(json.dumps({"goals": number, "verdicts": verdicts} | megabytes))


if __name__ == "__main__":
    main()
