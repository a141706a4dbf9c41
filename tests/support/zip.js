// Just enough of the zip format to make an archive, and to read one.
import { deflateRawSync, gzipSync, inflateRawSync } from "node:zlib";

function fields(...pairs) {
  return Buffer.concat(pairs.map(([bytes, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, bytes)));
}

/** From {name: contents}. `claimedSize` is written in place of each file's own. */
export function zipOf(files, claimedSize) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, contents] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(contents)];
    const packed = deflateRawSync(plain);
    const checksum = gzipSync(plain).subarray(-8).readUInt32LE();
    const about = fields(
      [2, 20],
      [2, 0x800],
      [2, 8],
      [4, 0],
      [4, checksum],
      [4, packed.length],
      [4, claimedSize ?? plain.length],
      [2, name.length],
      [2, 0],
    );
    directory.push(fields([4, 0x02014b50], [2, 20]), about, fields([2, 0], [2, 0], [2, 0], [4, 0], [4, offset]), name);
    bodies.push(Buffer.concat([fields([4, 0x04034b50]), about, name, packed]));
    offset += bodies.at(-1).length;
  }
  const listed = Buffer.concat(directory);
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, bodies.length],
    [2, bodies.length],
    [4, listed.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...bodies, listed, end]);
}

/** Gives {name: Buffer}, for an archive of deflated files with no comment. */
export function unzip(zip) {
  const files = {};
  for (let at = zip.readUInt32LE(zip.length - 6); zip.readUInt32LE(at) === 0x02014b50;) {
    const local = zip.readUInt32LE(at + 42);
    const start = local + 30 + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
    const name = zip.toString("utf8", at + 46, at + 46 + zip.readUInt16LE(at + 28));
    files[name] = inflateRawSync(zip.subarray(start, start + zip.readUInt32LE(at + 20)));
    at += 46 + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
  return files;
}
