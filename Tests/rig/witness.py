"""A healthy listener, who must get every chunk on time whatever others do."""

import os
import socket
import time
from contextlib import contextmanager

from websocket import ABNF

from rig.crowd import Crowd
from rig.workspace import wait_for

# Storms are a tenth of their size unless this is set.
SCALE = 10 if os.environ.get("FULL_STORMS") else 1
# The server's allocator keeps a little for each thread that has been busy.
SPARE_BYTES = 6_000_000
# A sanitizer holds freed memory back, to catch its use.
if os.environ.get("SANITIZED"):
    SPARE_BYTES = 2**40


@contextmanager
def unharmed(room, patience=20, spare_bytes=SPARE_BYTES):
    server, witness = room.server, Crowd.at(room).add(1, room)
    witness.gather(settle=2.5)
    memory, descriptors = server.memory_bytes(), server.descriptors()
    yield
    peak = server.memory_bytes()
    # A room keeps up to three files open.
    wait_for(lambda: server.descriptors() <= descriptors + 2, "the descriptors", patience)
    wait_for(lambda: server.memory_bytes() < memory + spare_bytes, "the memory", patience)
    # Audio comes every 2 s.
    time.sleep(2.5)
    heard = witness.report()
    sizes = ", ".join(f"{each / 1e6:.1f}" for each in (memory, peak, server.memory_bytes()))
    print(f"\n{heard.messages} chunks; {sizes} MB; {descriptors}, {server.descriptors()} files")
    assert heard.messages > 0 and heard.fed == 1
    assert [heard.late, heard.late_settling, heard.breaks, heard.closed] == [0] * 4


def connect(server):
    address = ("127.0.0.1", server.port)
    return server.workspace.enter_context(socket.create_connection(address, timeout=10))


def frame(payload, opcode=ABNF.OPCODE_TEXT, is_final=True):
    return ABNF(is_final, 0, 0, 0, opcode, 1, payload).format()
