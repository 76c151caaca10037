"""Real nginx and Caddy on loopback, with the configurations in deploy/proxies."""

import os
import re
import socket

from rig.server import ROOT, free_port, make_certificate
from rig.workspace import wait_for

CONFIGURATIONS = sorted(each.name for each in (ROOT / "deploy/proxies").iterdir())


class Proxy:
    """Only names, ports and certificates differ from the file as it ships."""

    def __init__(self, workspace, name):
        self.workspace, self.name, self.folder = workspace, name, workspace.folder()
        self.port, self.prefix = free_port(), "/music" if "subpath" in name else ""
        self.chain, self.key = make_certificate(self.folder)

    def base(self, host):
        return f"https://{host}:{self.port}{self.prefix}/"

    def start(self, server):
        text = (ROOT / "deploy/proxies" / self.name).read_text()
        text = text.replace("127.0.0.1:8440", f"127.0.0.1:{server.port}")
        command = (self._nginx if "nginx" in self.name else self._caddy)(text)
        home = {name: str(self.folder) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")}
        self.workspace.spawn(command, env=os.environ | home)
        wait_for(lambda: not socket.create_connection(("127.0.0.1", self.port)).close(), self.name)

    def _nginx(self, text):
        text = text.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        text = re.sub(r"listen \[::\].*", "", text)
        text = re.sub(r"/etc/\S+/fullchain.pem", str(self.chain), text)
        text = re.sub(r"/etc/\S+/privkey.pem", str(self.key), text)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {self.folder}/{kind};\n" for kind in kinds)
        file = self.folder / "nginx.conf"
        file.write_text(
            f"daemon off; master_process off; pid {self.folder}/pid; events {{}}\n"
            f"http {{ access_log off;\n{temporary}{text}}}"
        )
        return ["/usr/sbin/nginx", "-c", file, "-e", self.folder / "errors"]

    def _caddy(self, text):
        site = f"https://:{self.port} {{\nbind 127.0.0.1\ntls {self.chain} {self.key}"
        text = re.sub(r"^\S*example.org\S* \{$", site, text, flags=re.MULTILINE)
        file = self.folder / "Caddyfile"
        file.write_text("{\nadmin off\nauto_https off\n}\n" + text)
        return ["caddy", "run", "--config", file]
