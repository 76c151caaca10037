"""Runs Schemathesis, which is the first argument, against a server's own OpenAPI file."""

import subprocess
import sys

from rig.crowd import playing_room
from rig.server import Room
from rig.workspace import Workspace

# These would have the server fetch whatever address is made up. test_feeds.py has them, with mocks.
FETCHING = ["POST /api/feeds", "POST /api/opml"]


def main():
    with Workspace() as workspace:
        server = playing_room(workspace).server
        room = Room(server)
        names = {"room": room.id, "track": server.tracks()[0]["id"]}
        names["playlist"] = server.call(f"{room.path}/playlists", {})["id"]
        # The deletions get made-up names, so that the rest keep their real ones.
        settings = '[[operations]]\nexclude-method = "DELETE"\n[operations.parameters]\n'
        settings += "".join(f'"path.{name}" = "{value}"\n' for name, value in names.items())
        (workspace.path / "schemathesis.toml").write_text(settings)
        base = f"http://127.0.0.1:{server.port}"
        command = [sys.argv[1], "run", f"{base}/api/openapi.json", "--url", base, "--seed", "1"]
        command += ["--header", f"Authorization: Bearer {server.token}", "--checks", "all"]
        command += [word for name in FETCHING for word in ("--exclude-name", name)]
        status = subprocess.run(command + sys.argv[2:], cwd=workspace.path, check=False).returncode
        return status or server.process.poll() is not None


if __name__ == "__main__":
    sys.exit(main())
