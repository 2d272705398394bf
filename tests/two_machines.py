"""The split layout. Run as the robot in new namespaces, it starts the laptop in others.

It searches, then cuts the link during a second goal, and writes what happened to `outcome.json`.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import tandem_graph
from go2_graph import described, go2_graph, small_search
from ros_graph import Processes, result_of
from slow_link import LAPTOP, ROBOT, SlowLink
from tandem_ros import interfaces
from tandem_sim.furniture import Furniture
from waiting import until

OWN_MACHINE = 'mount -t tmpfs none /dev/shm && ip link set lo up && exec "$@"'
"""With its own shared memory, or DDS would go round the link."""


def machine(role, folder):
    script = [sys.executable, __file__, role, str(folder)]
    return ["--net", "--mount", "sh", "-c", OWN_MACHINE, "-", *script]


def laptop(folder):
    link = SlowLink(os.getppid())
    os.environ.update(tandem_graph.environment(ROBOT))
    processes = Processes(described(folder, robot=ROBOT), folder)
    try:
        for name in processes.described:
            processes.start(name)
        (folder / "linked").touch()
        for order in sys.stdin:
            link.up = order.strip() == "up"
            (folder / "bytes").write_text(str(link.carried_bytes))
    finally:
        processes.close()


def robot(folder):
    (theirs := folder / "laptop").mkdir()
    command = ["unshare", *machine("laptop", theirs)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, bufsize=1) as other:
        until((theirs / "linked").exists)
        os.environ.update(tandem_graph.environment(LAPTOP))
        began_s, episode = time.time(), small_search(folder, Furniture())
        with go2_graph(
            folder, described(folder, laptop=LAPTOP), episode=episode, colour=True
        ) as graph:
            user, outcome = graph.user, {"on_robot": sorted(graph.processes.running)}
            graph.stand()
            result = result_of(user.find("the bed in the bedroom")[1], 400).result
            outcome |= {"verdict": result.verdict, "reason": result.reason}
            score = user.latest(interfaces.SCORE)
            outcome |= {"right": score.named_target, "collisions": score.collisions}

            user.find("a vase")
            graph.walking()
            print("down", file=other.stdin)
            cut_s = time.time()
            time.sleep(4)
            outcome["halted_after_s"] = graph.halted_at_s() - cut_s
            outcome["bits_per_s"] = 8 * int((theirs / "bytes").read_text()) / (cut_s - began_s)
            print("up", file=other.stdin)
            until(lambda: user.latest(interfaces.STATUS).state == "failed")
            outcome["resumed"] = graph.halted_at_s() - cut_s > outcome["halted_after_s"]
    (folder / "outcome.json").write_text(json.dumps(outcome))


if __name__ == "__main__":
    os.environ["ROS_DOMAIN_ID"] = "42"
    {"robot": robot, "laptop": laptop}[sys.argv[1]](Path(sys.argv[2]))
