"""Runs Sendspin's reference client, under its own Python.

It prints a line of JSON for all that the client reports, and takes orders from standard input. It
uses none of the library's multicast.
"""

import asyncio
import base64
import json
import sys

import aiosendspin.client.client
import aiosendspin.client.connection
from aiohttp import web
from aiosendspin.client import SendspinClient
from aiosendspin.models.artwork import ArtworkChannel
from aiosendspin.models.player import ClientHelloPlayerSupport, SupportedAudioFormat
from aiosendspin.models.types import AudioCodec, MediaCommand, PlayerCommand, Roles
from aiosendspin.noise.keys import Identity, psk_id_for
from aiosendspin.noise.pairing_token import PSKPairingToken, encode_psk_token
from aiosendspin.noise.session import NoiseCipherSuite
from aiosendspin.noise.trust_store import InMemoryClientPairingStore, PairingPsk

# The library decodes nothing itself, but turns Opus away on its users' behalf.
for module in (aiosendspin.client.client, aiosendspin.client.connection):
    module.DECODABLE_CODECS = tuple(AudioCodec)


def say(kind, **fields):
    print(json.dumps({"kind": kind, **fields}), flush=True)


def text(data):
    return base64.b64encode(data or b"").decode()


def audio_format(codec, rate, channels, bits):
    return SupportedAudioFormat(AudioCodec(codec), channels, rate, bits)


async def make_client(options):
    identity, store, psk = Identity.generate(), InMemoryClientPairingStore(), bytes(range(32))
    await store.set_pairing_psk(PairingPsk(psk_id_for(psk), psk))
    formats = [audio_format(*each) for each in options["formats"]]
    client = SendspinClient(
        identity,
        options["name"],
        [Roles.PLAYER, Roles.CONTROLLER, Roles.METADATA, Roles.ARTWORK],
        pairing_store=store,
        player_support=ClientHelloPlayerSupport(formats, options["capacity"]),
        artwork_channels=[ArtworkChannel.from_dict(each) for each in options["pictures"]],
        state_supported_commands=[PlayerCommand(each) for each in options["commands"]],
        initial_volume=options["volume"],
        output_delay_ms=options["delay"],
        cipher_suite=NoiseCipherSuite(options["suite"]),
    )
    await client.set_unpaired_access(enabled=options["unpaired"])
    say("ready", token=encode_psk_token(PSKPairingToken(identity.peer_id, psk)))
    return client


def report(client, state):
    def audio(at, data, format, ahead):
        pcm = format.pcm_format
        shape = [format.codec.value, pcm.sample_rate, pcm.channels, pcm.bit_depth]
        header = text(format.codec_header)
        say("audio", at=at, data=text(data), format=shape, header=header, ahead=ahead)

    def command(payload):
        player = payload.player
        state.update({"muted": player.mute} if player.volume is None else {"volume": player.volume})
        say("volume", **state)
        asyncio.ensure_future(client.send_player_state(available=True, **state))

    def role(name):
        return lambda payload: say(name, **(getattr(payload, name).to_dict() if payload else {}))

    client.add_audio_chunk_listener(audio)
    client.add_server_command_listener(command)
    client.add_metadata_listener(role("metadata"))
    client.add_controller_state_listener(role("controller"))
    client.add_group_update_listener(lambda payload: say("group", **payload.to_dict()))
    client.add_artwork_listener(lambda channel, data: say(f"picture {channel}", data=text(data)))
    client.add_stream_clear_listener(lambda _: say("clear"))
    client.add_stream_end_listener(lambda roles: say("end", roles=roles))
    client.add_disconnect_listener(lambda: say("disconnected"))


async def wait_to_be_dialled(client, address):
    async def accept(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await client.attach_websocket(socket)
        return socket

    application = web.Application()
    application.router.add_get("/speaker", accept)
    runner = web.AppRunner(application)
    await runner.setup()
    await web.TCPSite(runner, *address).start()


async def obey(client, state):
    while line := await asyncio.to_thread(sys.stdin.readline):
        order, fields = json.loads(line)
        if order == "connect":
            await client.connect(**fields)
            say(
                "connected", server=client.server_info.server_id, psk=client.noise_psk.category.name
            )
        elif order == "disconnect":
            await client.disconnect()
        elif order == "listen":
            await wait_to_be_dialled(client, **fields)
        elif order == "set":
            available = fields.pop("available", True)
            state.update(fields)
            await client.send_player_state(available=available, **state)
        elif order == "prefer":
            await client.set_preferred_format(audio_format(*fields["format"]))
        else:
            await client.send_group_command(MediaCommand(order), **fields)


async def crowd(options):
    """Many clients, which only count their chunks and those that came late."""
    counts = {"chunks": 0, "late": 0}
    for _ in range(options["crowd"]):
        client = await make_client(options)

        def count(at, *_, client=client):
            counts["chunks"] += 1
            counts["late"] += client.compute_play_time(at) < client.now_us()

        client.add_audio_chunk_listener(count)
        await client.connect(options["url"])
    while True:
        say("counts", **counts)
        await asyncio.sleep(0.5)


async def main(options):
    if "crowd" in options:
        await crowd(options)
    client, state = await make_client(options), {"volume": options["volume"], "muted": False}
    report(client, state)
    await obey(client, state)


if __name__ == "__main__":
    asyncio.run(main(json.loads(sys.argv[1])))
