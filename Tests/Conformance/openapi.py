"""Runs Schemathesis, which is the first argument, against a server's own OpenAPI file."""

import os
import subprocess
import sys
from pathlib import Path

from rig.feeds import Host, feed, item
from rig.music import picture
from rig.party import probe_folder
from rig.server import Room, Server
from rig.workspace import Workspace

# These would have the server fetch whatever address is made up. test_feeds.py has them, with mocks.
FETCHING = ["--exclude-name", "POST /api/feeds", "--exclude-name", "POST /api/opml"]


def main():
    with Workspace() as workspace:
        folder, host = probe_folder(workspace, 20, (10,)), Host(workspace)
        cover = host.serve("/cover", picture(folder / "cover.jpg", "red").read_bytes())
        server = Server(workspace, folder, "--allow-private-feeds", "--max-per-address", 50_000)
        server.wait_for_analysis()
        episode = item("One", host.serve("/one", (folder / "00.mp3").read_bytes()))
        address = host.serve("/feed", feed(episode, extra=f'<itunes:image href="{cover}"/>'))
        room = Room(server)
        names = {"ROOM": room.id, "TRACK": server.tracks()[0]["id"]}
        names["PLAYLIST"] = server.call(f"{room.path}/playlists", {})["id"]
        names["FEED"] = server.call("/api/feeds", {"url": address})["id"]
        base = f"http://127.0.0.1:{server.port}"
        command = [
            sys.argv[1],
            "--config-file",
            Path(__file__).with_name("schemathesis.toml").resolve(),
        ]
        command += ["run", f"{base}/api/openapi.json", "--url", base, "--seed", "1", *sys.argv[2:]]
        command += ["--header", f"Authorization: Bearer {server.token}", "--checks", "all"]
        # The deletions come last, so that the rest have something to work on.
        statuses = [
            subprocess.run(
                command + FETCHING + [flag, "DELETE"], cwd=workspace.path, env=os.environ | names
            ).returncode
            for flag in ("--exclude-method", "--include-method")
        ]
        return any(statuses) or server.process.poll() is not None


if __name__ == "__main__":
    sys.exit(main())
