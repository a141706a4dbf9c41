// Just enough of PNG to write small images with any depth and gamma.
import { deflateSync, gzipSync } from "node:zlib";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const bigEndian = (...values) => Buffer.from(new Uint32Array(values).buffer).swap32();

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([bigEndian(data.length), body, bigEndian(gzipSync(body).subarray(-8).readUInt32LE())]);
}

/** From rows of samples: grey, or with three channels red, green and blue. */
export function pngOf(rows, { depth = 8, channels = 1, gamma } = {}) {
  const bytesOf = (row) => (depth === 16 ? row.flatMap((sample) => [sample >> 8, sample & 255]) : row);
  const kind = Buffer.of(depth, channels === 3 ? 2 : 0, 0, 0, 0);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", Buffer.concat([bigEndian(rows[0].length / channels, rows.length), kind])),
    ...(gamma ? [chunk("gAMA", bigEndian(Math.round(gamma * 1e5)))] : []),
    chunk("IDAT", deflateSync(Buffer.from(rows.flatMap((row) => [0, ...bytesOf(row)])))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
