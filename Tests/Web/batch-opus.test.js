// FFmpeg stands in for the browser's decodeAudioData.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import test, { after } from "node:test";
import { BatchOpus } from "../../Public/js/audio/batch-opus.js";
import { cafOpusFile } from "../../Public/js/wire/caf-opus.js";
import { oggOpusFile } from "../../Public/js/wire/ogg-opus.js";
import { webmOpusFile } from "../../Public/js/wire/webm-opus.js";

const PACKET_BYTES = 320;
const folder = mkdtempSync(`${tmpdir()}/tutti-`);
after(() => rmSync(folder, { recursive: true }));

const ffmpeg = (words) => execFileSync("ffmpeg", ["-v", "error", ...words.split(" "), "-"]);

function decodeLeft(file) {
  writeFileSync(`${folder}/file`, new Uint8Array(file));
  const bytes = ffmpeg(`-c:a libopus -i ${folder}/file -af pan=mono|c0=c0 -f f32le`);
  return new Float32Array(new Uint8Array(bytes).buffer);
}

const encoded = ffmpeg(
  "-f lavfi -i anoisesrc=d=4:a=0.2:r=48000:seed=1 -ac 2 -c:a libopus -vbr off -b:a 128k -map 0 -f data",
);
const packets = Array.from({ length: 200 }, (_, index) =>
  encoded.subarray(index * PACKET_BYTES, (index + 1) * PACKET_BYTES),
);
const whole = decodeLeft(oggOpusFile(packets));

function useDecoder(decode) {
  globalThis.OfflineAudioContext = class {
    async decodeAudioData(file) {
      const samples = decode(file);
      return {
        numberOfChannels: 2,
        length: samples.length,
        copyFromChannel: (target, _, from) =>
          target.set(samples.subarray(from, from + target.length)),
      };
    }
  };
}

for (const [container, trimmed] of [
  [oggOpusFile, 0],
  [webmOpusFile, 0],
  [cafOpusFile, 120],
]) {
  test(`messages in ${container.name} join exactly, with ${trimmed} frames trimmed at each end`, async () => {
    useDecoder((file) => decodeLeft(file).slice(trimmed, -trimmed || undefined));
    const heard = [];
    const done = {};
    done.promise = new Promise((resolve, reject) => Object.assign(done, { resolve, reject }));
    const decoder = await BatchOpus.create(container, {
      onDecoded: (message, [left]) => {
        heard.push(...left);
        if (message.isLast) done.resolve();
      },
      onFailure: done.reject,
    });
    decoder.decode({ restarts: true, packets: packets.slice(0, 8) });
    decoder.decode({ packets: packets.slice(8, 30) });
    // The first long message is decoded together with the next, and the second after a wait.
    decoder.decode({ packets: packets.slice(30, 105) });
    decoder.decode({ packets: packets.slice(105, 125) });
    decoder.decode({ packets: packets.slice(125), isLast: true });
    await done.promise;
    assert.equal(heard.length, whole.length);
    // The first 312 frames are the encoder's delay, which is never played.
    const misses = heard.map((sample, frame) => Math.abs(sample - whole[frame])).slice(312);
    assert.ok(misses.every((miss) => miss < 1e-4));
  });
}

test("a decoder that refuses, is silent or drops too much is not used", async () => {
  for (const decode of [
    () => assert.fail("unsupported"),
    () => new Float32Array(4800),
    (file) => decodeLeft(file).slice(900),
  ]) {
    useDecoder(decode);
    assert.equal(await BatchOpus.create(oggOpusFile, {}), null);
  }
});
