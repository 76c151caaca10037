"""Runs the Autobahn suite against Transport with an echo handler. Arguments: Echo, and wstest."""

import json
import subprocess
import sys

from rig.workspace import Workspace

# Tutti offers no compression, as audio does not shrink.
COMPRESSION = ["12.*", "13.*"]
# Where libwebsockets 4.1 departs from the suite, out of Transport's reach.
DEPARTURES = {
    "it answers only the first of a burst of pings": ["2.10", "2.11"],
    "it closes with 1002, but is slow to end the connection": [f"3.{n}" for n in range(1, 8)],
    "its pong can follow the reply to a later message": ["5.6", "5.7", "5.8", "5.19", "5.20"],
}


def main():
    echo, wstest = sys.argv[1:]
    with Workspace() as workspace:
        port = int(workspace.spawn([echo], stdout=subprocess.PIPE).stdout.readline())
        servers = [{"agent": "Tutti", "url": f"ws://127.0.0.1:{port}"}]
        plan = {"outdir": ".", "servers": servers, "cases": ["*"], "exclude-cases": COMPRESSION}
        (workspace.path / "plan.json").write_text(json.dumps(plan))
        command = [wstest, "--mode", "fuzzingclient", "--spec", "plan.json"]
        subprocess.run(command, cwd=workspace.path, stdout=subprocess.DEVNULL, check=True)
        [cases] = json.loads((workspace.path / "index.json").read_text()).values()
    reasons = {name: reason for reason, names in DEPARTURES.items() for name in names}
    failures = [
        name
        for name, case in cases.items()
        if {case["behavior"], case["behaviorClose"]} - {"OK", "INFORMATIONAL", "NON-STRICT"}
    ]
    for name in failures:
        print(f"{name} fails: {reasons.get(name, 'this is new')}")
    print(f"{len(cases) - len(failures)} of {len(cases)} cases pass")
    return 1 if set(failures) - set(reasons) else 0


if __name__ == "__main__":
    sys.exit(main())
