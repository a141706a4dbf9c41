// Drawing voxels by casting a ray a pixel. It needs no GPU, so it works in any browser and for any number of pictures.
import { bytesOf } from "../core/transfer";
import type { Triple, VoxelsPicture } from "../core/types";

export interface Voxels {
  size: Triple;
  cells: Uint16Array;
  /** Red, green and blue for each block of the palette. */
  colours: Triple[];
  looks: Uint8Array;
  /** One more than the height of the highest block. */
  top: number;
}

/** A ray starts at `from` and heads along `along`. Each is moved by its steps as the pixel goes right and down. */
export interface Camera {
  from: [Triple, Triple, Triple];
  along: [Triple, Triple, Triple];
  /** What is behind everything, from the horizon up, and the distance at which it has swallowed the blocks. */
  sky?: { horizon: Triple; zenith: Triple; reach: number };
}

const [AIR, SOLID, PANE, PLANT, LAYER] = [0, 1, 2, 3, 4];

/** Blocks that lie flat on the one below. */
const LIES_FLAT = /(^|:)snow$|carpet$|pressure_plate$|rail$|lily_pad$|redstone_wire$|petals$|leaf_litter$/;
const FACE_LIGHT = [0.8, 1, 0.66];
const UNDERSIDE_LIGHT = 0.5;
const PANE_OPACITY = 0.3;
const CORNER_SHADE = 0.3;
const MARKER: Triple = [230, 40, 90];

/** From #rrggbb. */
export function channelsOf(colour: string): Triple {
  const bits = parseInt(colour.slice(1), 16);
  return [bits >> 16, (bits >> 8) & 255, bits & 255];
}

export function voxelsOf({ size, origin, palette, runs, eye }: VoxelsPicture, marksEye = false): Voxels {
  const cells = new Uint16Array(size[0] * size[1] * size[2]);
  const pairs = new Uint16Array(bytesOf(runs).buffer);
  let filled = 0;
  for (let i = 0, at = 0; i < pairs.length; i += 2) {
    const [block = 0, count = 0] = [pairs[i], pairs[i + 1]];
    cells.fill(block, at, (at += count));
    if (block) filled = at;
  }
  const colours = palette.map(({ colour }) => channelsOf(colour));
  const looks = palette.map((block, index) =>
    !index ? AIR : !block.transparent ? SOLID : LIES_FLAT.test(block.name) ? LAYER : block.passable ? PLANT : PANE,
  );
  for (const depth of eye && marksEye ? [0, 1] : []) {
    const [x, y, z] = eye as Triple;
    cells[((y - depth - origin[1]) * size[2] + z - origin[2]) * size[0] + x - origin[0]] = palette.length;
    filled = cells.length;
  }
  const top = Math.ceil(filled / (size[0] * size[2]));
  return { size, cells, colours: [...colours, MARKER], looks: Uint8Array.from([...looks, SOLID]), top };
}

function isSolid({ size, cells, looks }: Voxels, x: number, y: number, z: number): boolean {
  if (x < 0 || y < 0 || z < 0 || x >= size[0] || y >= size[1] || z >= size[2]) return false;
  return looks[cells[(y * size[2] + z) * size[0] + x] as number] === SOLID;
}

/** How much of the light reaches a point just off a face: less where another block stands beside it. */
function openness(voxels: Voxels, axis: number, atX: number, atY: number, atZ: number): number {
  const [x, y, z] = [Math.floor(atX), Math.floor(atY), Math.floor(atZ)];
  const [offX, offY, offZ] = [atX - x - 0.5, atY - y - 0.5, atZ - z - 0.5];
  let shade = 0;
  if (axis !== 0 && isSolid(voxels, x + Math.sign(offX), y, z)) shade += offX * offX;
  if (axis !== 1 && isSolid(voxels, x, y + Math.sign(offY), z)) shade += offY * offY;
  if (axis !== 2 && isSolid(voxels, x, y, z + Math.sign(offZ))) shade += offZ * offZ;
  return 1 - 4 * CORNER_SHADE * shade;
}

/** A little unevenness from block to block, so that a wall has a scale. */
function grain(index: number): number {
  return 0.96 + (Math.imul(index ^ (index >>> 7), 0x9e3779b1) >>> 24) / 3200;
}

/** A plant is a low tuft in the middle of its cell's sides. */
function hitsPlant(axis: number, x: number, y: number, z: number): boolean {
  const across = axis === 0 ? z : x;
  return axis !== 1 && y - Math.floor(y) < 0.35 && Math.abs(across - Math.floor(across) - 0.5) < 0.2;
}

/** Adds what the ray meets to `light`, as red, green, blue and opacity. */
function cast(voxels: Voxels, from: Triple, along: Triple, fogReach: number, light: Float64Array): void {
  const { size, cells, looks, colours, top } = voxels;
  const [fromX, fromY, fromZ] = from;
  const [alongX, alongY, alongZ] = [along[0] || 1e-9, along[1] || 1e-9, along[2] || 1e-9];
  const enterX = ((alongX > 0 ? 0 : size[0]) - fromX) / alongX;
  const enterY = ((alongY > 0 ? 0 : top) - fromY) / alongY;
  const enterZ = ((alongZ > 0 ? 0 : size[2]) - fromZ) / alongZ;
  let distance = Math.max(enterX, enterY, enterZ, 0);
  let axis = distance === enterX ? 0 : distance === enterY ? 1 : 2;
  let x = Math.floor(fromX + alongX * (distance + 1e-6));
  let y = Math.floor(fromY + alongY * (distance + 1e-6));
  let z = Math.floor(fromZ + alongZ * (distance + 1e-6));
  const [stepX, stepY, stepZ] = [Math.sign(alongX), Math.sign(alongY), Math.sign(alongZ)];
  const [strideX, strideY, strideZ] = [stepX / alongX, stepY / alongY, stepZ / alongZ];
  let nextX = (x + (stepX > 0 ? 1 : 0) - fromX) / alongX;
  let nextY = (y + (stepY > 0 ? 1 : 0) - fromY) / alongY;
  let nextZ = (z + (stepZ > 0 ? 1 : 0) - fromZ) / alongZ;
  const [width, , length] = size;
  for (let clear = 1, last = 0; x >= 0 && y >= 0 && z >= 0 && x < width && y < top && z < length;) {
    const index = (y * length + z) * width + x;
    const block = cells[index] as number;
    if (block !== 0 && distance > 0) {
      const look = looks[block];
      // A layer is the floor of its cell, so it is met where a falling ray leaves by that.
      const meetsLayer = look === LAYER && stepY < 0 && nextY <= nextX && nextY <= nextZ;
      const off = (meetsLayer ? nextY : distance) - 1e-4;
      axis = meetsLayer ? 1 : axis;
      const [atX, atY, atZ] = [fromX + alongX * off, fromY + alongY * off, fromZ + alongZ * off];
      if (look === PLANT ? hitsPlant(axis, atX, atY, atZ) : look === LAYER ? meetsLayer : block !== last) {
        const face = axis === 1 && stepY > 0 ? UNDERSIDE_LIGHT : (FACE_LIGHT[axis] as number);
        const opacity = clear * (look === PANE ? PANE_OPACITY : 1) * Math.max(0, 1 - (distance / fogReach) ** 3);
        const lit = opacity * face * grain(index) * openness(voxels, axis, atX, atY, atZ);
        const colour = colours[block] as Triple;
        for (let i = 0; i < 3; i++) light[i] = (light[i] as number) + lit * (colour[i] as number);
        clear -= opacity;
        light[3] = 1 - clear;
        if (look !== PANE) return;
      }
    }
    last = distance > 0 ? block : 0;
    if (nextX < nextY && nextX < nextZ) {
      axis = 0;
      distance = nextX;
      nextX += strideX;
      x += stepX;
    } else if (nextY < nextZ) {
      axis = 1;
      distance = nextY;
      nextY += strideY;
      y += stepY;
    } else {
      axis = 2;
      distance = nextZ;
      nextZ += strideZ;
      z += stepZ;
    }
  }
}

function aim(into: Triple, [centre, right, down]: Camera["from"], across: number, below: number): void {
  into[0] = centre[0] + right[0] * across + down[0] * below;
  into[1] = centre[1] + right[1] * across + down[1] * below;
  into[2] = centre[2] + right[2] * across + down[2] * below;
}

/** The camera's steps are for the image's whole width. */
export function drawVoxels(voxels: Voxels, camera: Camera, width: number, height: number): ImageData {
  const image = new ImageData(width, height);
  const { sky } = camera;
  const from: Triple = [0, 0, 0];
  const along: Triple = [0, 0, 0];
  const light = new Float64Array(4);
  for (let row = 0, at = 0; row < height; row++)
    for (let column = 0; column < width; column++, at += 4) {
      aim(from, camera.from, (column + 0.5) / width - 0.5, (row + 0.5 - height / 2) / width);
      aim(along, camera.along, (column + 0.5) / width - 0.5, (row + 0.5 - height / 2) / width);
      const norm = 1 / Math.sqrt(along[0] * along[0] + along[1] * along[1] + along[2] * along[2]);
      for (let i = 0; i < 3; i++) along[i] = (along[i] as number) * norm;
      cast(voxels, from, along, sky?.reach ?? Infinity, light.fill(0));
      const opacity = light[3] as number;
      const rise = Math.max(0, along[1]);
      for (let i = 0; i < 3; i++) {
        const behind = sky ? (sky.horizon[i] as number) * (1 - rise) + (sky.zenith[i] as number) * rise : 0;
        image.data[at + i] = sky ? (light[i] as number) + (1 - opacity) * behind : (light[i] as number) / opacity;
      }
      image.data[at + 3] = sky ? 255 : 255 * opacity;
    }
  return image;
}

/** Forward, right and down, for a heading (0 is north, and it grows to the east) and a pitch, in radians. */
export function facing(heading: number, pitch: number): [Triple, Triple, Triple] {
  const [east, south] = [Math.sin(heading), -Math.cos(heading)];
  const [level, up] = [Math.cos(pitch), Math.sin(pitch)];
  return [
    [east * level, up, south * level],
    [-south, 0, east],
    [east * up, -level, south * up],
  ];
}

export function scaled([x, y, z]: Triple, by: number): Triple {
  return [x * by, y * by, z * by];
}

export const STILL: Triple = [0, 0, 0];
