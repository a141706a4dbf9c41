// Writing Minecraft's files, for tests. A world here is {size: [x, y, z], at(x, y, z)}, which gives a block's name.
// It may have entryOf(name, index), which gives a palette's entry.
import { deflateSync, gzipSync } from "node:zlib";

const SECTOR = 4096;

function sized(bytes, write) {
  const buffer = Buffer.alloc(bytes);
  write(buffer);
  return buffer;
}
const int32 = (value) => sized(4, (buffer) => buffer.writeInt32BE(value));
const text = (value) =>
  Buffer.concat([sized(2, (buffer) => buffer.writeUInt16BE(Buffer.byteLength(value))), Buffer.from(value)]);

/** Numbers are ints, buffers byte arrays, BigUint64Arrays long arrays, arrays lists and objects compounds. */
function encode(value) {
  if (typeof value === "number") return [3, int32(value)];
  if (typeof value === "string") return [8, text(value)];
  if (Buffer.isBuffer(value)) return [7, Buffer.concat([int32(value.length), value])];
  if (value instanceof BigUint64Array)
    return [12, Buffer.concat([int32(value.length), Buffer.from(value.slice().buffer).swap64()])];
  if (Array.isArray(value)) {
    const items = value.map(encode);
    return [9, Buffer.concat([Buffer.of(items[0]?.[0] ?? 0), int32(items.length), ...items.map(([, bytes]) => bytes)])];
  }
  return [10, Buffer.concat([...Object.entries(value).map(([name, member]) => nbt(member, name)), Buffer.of(0)])];
}

export function nbt(value, name = "") {
  const [type, bytes] = encode(value);
  return Buffer.concat([Buffer.of(type), text(name), bytes]);
}

/** Every cell in the order that the formats share, as a position among the names. */
function indexed([width, height, length], at, entryOf = (name) => ({ Name: name })) {
  const names = [];
  const states = Array.from({ length: width * height * length }, (_, i) => {
    const name = at(i % width, Math.floor(i / width / length), Math.floor(i / width) % length);
    return names.includes(name) ? names.indexOf(name) : names.push(name) - 1;
  });
  return { names, states, palette: names.map(entryOf) };
}

function packed(states, bits, spans) {
  const perLong = Math.floor(64 / bits);
  const startOf = (i) => (spans ? i * bits : Math.floor(i / perLong) * 64 + (i % perLong) * bits);
  const longs = new BigUint64Array(Math.ceil((startOf(states.length - 1) + bits) / 64));
  states.forEach((state, i) => {
    const shifted = BigInt(state) << BigInt(startOf(i) % 64);
    longs[startOf(i) >> 6] |= BigInt.asUintN(64, shifted);
    if (shifted >> 64n) longs[(startOf(i) >> 6) + 1] |= shifted >> 64n;
  });
  return longs;
}

const bitsFor = (names, least) => Math.max(least, Math.ceil(Math.log2(names.length)));
const varints = (states) => Buffer.from(states.flatMap((state) => (state < 128 ? [state] : [state | 128, state >> 7])));

export const SCHEMATICS = {
  "second.schem": ({ size: [Width, Height, Length] }, { names, states }) => ({
    Width,
    Height,
    Length,
    Palette: Object.fromEntries(names.map((name, state) => [`${name}[lit=true]`, state])),
    BlockData: varints(states),
  }),
  "third.schem": (world, cells) => {
    const { Palette, BlockData, ...size } = SCHEMATICS["second.schem"](world, cells);
    return { Schematic: { ...size, Blocks: { Palette, Data: BlockData } } };
  },
  "structure.nbt": ({ size }, { palette, states }) => ({
    size,
    palette,
    blocks: states.map((state, i) => ({
      state,
      pos: [i % size[0], Math.floor(i / size[0] / size[2]), Math.floor(i / size[0]) % size[2]],
    })),
  }),
  "backward.litematic": ({ size: [x, y, z] }, { palette, states }) => ({
    Regions: {
      only: {
        Position: { x: 5, y: 0, z: 9 },
        Size: { x: -x, y, z: -z },
        BlockStatePalette: palette,
        BlockStates: packed(states, bitsFor(palette, 2), true),
      },
    },
  }),
};

export const schematic = (world, format = "second.schem") =>
  gzipSync(nbt(SCHEMATICS[format](world, indexed(world.size, world.at, world.entryOf))));

/** The chunk at (x, z), in the layout of a DataVersion. `spareBits` widens its values, as the game sometimes does. */
export function chunk(world, x, z, { version = 3465, status = "full", spareBits = 0 } = {}) {
  const sections = Array.from({ length: Math.ceil(world.size[1] / 16) }, (_, Y) => {
    const { palette, states } = indexed(
      [16, 16, 16],
      (dx, dy, dz) => world.at(16 * x + dx, 16 * Y + dy, 16 * z + dz),
      world.entryOf,
    );
    const data = packed(states, bitsFor(palette, 4) + spareBits, version < 2529);
    if (version < 2844) return { Y, Palette: palette, BlockStates: data };
    return { Y, block_states: palette.length > 1 ? { palette, data } : { palette } };
  });
  const body = { xPos: x, zPos: z, Status: status };
  return version < 2844
    ? { Level: { ...body, Sections: sections }, DataVersion: version }
    : { ...body, sections, DataVersion: version };
}

const COMPRESSIONS = {
  1: gzipSync,
  2: (bytes) => deflateSync(bytes, { level: 1 }),
  3: (bytes) => bytes,
  4: (bytes) => bytes,
};

/** From [{x, z, bytes}], where the bytes are NBT, or for method 4 its LZ4. A method of 128 or more leaves them out, for a .mcc file. */
export function region(chunks, method = 2) {
  const header = Buffer.alloc(2 * SECTOR);
  let sector = 2;
  const bodies = chunks.map(({ x, z, bytes }) => {
    const data = COMPRESSIONS[method]?.(bytes) ?? Buffer.alloc(0);
    const sectors = Math.ceil((data.length + 5) / SECTOR);
    header.writeUInt32BE(sector * 256 + sectors, 4 * ((x & 31) + 32 * (z & 31)));
    sector += sectors;
    return Buffer.concat([int32(data.length + 1), Buffer.of(method), data], sectors * SECTOR);
  });
  return Buffer.concat([header, ...bodies]);
}

/** A region of the chunks at these [x, z]. */
export const regionOf = (world, positions, options = {}) =>
  region(
    positions.map(([x, z]) => ({ x, z, bytes: nbt(chunk(world, x, z, options)) })),
    options.method,
  );

/** Level stone, with its top at y = 3, and whatever `above` puts on it. */
export const plain = (side, above = () => undefined) => ({
  size: [side, 16, side],
  at: (x, y, z) => `minecraft:${above(x, y, z) ?? (y <= 3 ? "stone" : "air")}`,
});
