"""Runs the Autobahn suite against Transport with an echo handler. Arguments: Echo, and wstest."""

import json
import subprocess
import sys
from collections import Counter

from rig.workspace import Workspace

# Tutti offers no compression, as audio does not shrink.
COMPRESSION = ["12.*", "13.*"]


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
        failed = 0
        for name, case in cases.items():
            if {case["behavior"], case["behaviorClose"]} - {"OK", "INFORMATIONAL"}:
                report = json.loads((workspace.path / case["reportfile"]).read_text())
                print(name, case["behavior"], case["behaviorClose"], report["description"][:150])
                failed += case["behavior"] == "FAILED" or case["behaviorClose"] not in (
                    "OK",
                    "INFORMATIONAL",
                )
    print(dict(Counter(case["behavior"] for case in cases.values())), f"{failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
