import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, resultOf } from "../support/program.js";

// The physics as docs/launchpad.md states it. Nothing below knows how a level was built: it reads the picture.
const [GRAVITY, RUN_SPEED, SPRING_SPEED, JUMP_SPEEDS] = [32, 6, 28, [8, 11, 14]];
const COLOURS = {
  ground: "#4a4e5a",
  rest: "#3fa45b",
  moving: "#3d7fd1",
  spring: "#12c24a",
  danger: "#d7372f",
  line: "#f28fc0",
};
const COMPONENTS = [
  "flat_gap",
  "enemy",
  "up",
  "up_gap",
  "down",
  "down_gap",
  "spring",
  "fall",
  "stomper",
  "moving_platform",
];
const ROUNDING = 0.02;

/** Platforms from left to right, with y growing upward. A moving platform counts as all of its track. */
function readLevel({ shapes }) {
  const level = { platforms: [], springs: [], enemies: [] };
  for (const [kind, colour, x, y, third, fourth] of shapes) {
    const is = (name) => colour.startsWith(COLOURS[name]);
    if (kind === "line" && is("moving")) level.platforms.push({ left: x, right: third, from: 0.5 - y, to: 0.5 - y });
    else if (is("ground") || is("rest")) level.platforms.push({ left: x, right: third, from: -y, to: -fourth });
    else if (is("spring")) level.springs.push(x + third / 2);
    else if (is("danger") && third < 1) level.enemies.push({ x: x + third / 2, size: third });
  }
  return level;
}

/** Whether a leap from one platform comes down on the next without hitting its face. */
function lands(takeoff, speed, here, next) {
  const rise = next.from - here.to;
  const landing = takeoff + (RUN_SPEED * (speed + Math.sqrt(speed ** 2 - 2 * GRAVITY * rise))) / GRAVITY;
  const atFace = (next.left - takeoff) / RUN_SPEED;
  return (
    landing >= next.left - ROUNDING &&
    landing <= next.right + ROUNDING &&
    speed * atFace - (GRAVITY * atFace ** 2) / 2 >= rise - ROUNDING
  );
}

function canCross(here, next, springs) {
  if (next.left - here.right < ROUNDING && next.from - here.to < ROUNDING) return true;
  if (springs.some((x) => x >= here.left - ROUNDING && x <= here.right && lands(x, SPRING_SPEED, here, next)))
    return true;
  for (let takeoff = here.right; takeoff >= Math.max(here.left, here.right - 6); takeoff -= 0.05)
    if (JUMP_SPEEDS.some((speed) => lands(takeoff, speed, here, next))) return true;
  return false;
}

function canPass({ x, size }, platforms) {
  return JUMP_SPEEDS.some((speed) => {
    const half = (RUN_SPEED * speed) / GRAVITY;
    const atCorner = speed ** 2 / (2 * GRAVITY) - (GRAVITY * (size / 2 / RUN_SPEED) ** 2) / 2;
    return atCorner > size && platforms.some(({ left, right }) => left <= x - half && x + half <= right);
  });
}

const isFinishable = ({ platforms, springs, enemies }) =>
  platforms.slice(1).every((next, place) => canCross(platforms[place], next, springs)) &&
  enemies.every((enemy) => canPass(enemy, platforms));

const settings = (values) => Object.entries(values).map((pair) => `--set=${pair.join("=")}`);
const samplesOf = async (count, values = {}) =>
  (await resultOf(["generate", "launchpad", "--count", count, ...settings(values)])).samples;
const meansOf = async (values) => (await resultOf(["era", "launchpad", "--samples", 200, ...settings(values)])).metrics;

describe("Launchpad", () => {
  it("makes only levels that can be finished", async () => {
    const styles = [
      {},
      { favour: "springs_and_falls", rhythm_type: "random" },
      { rhythm_density: "high", slope_chance: 1, repetition: 2, wait_chance: 0.5 },
    ];
    for (const style of styles)
      for (const { seed, picture } of await samplesOf(80, style)) {
        const level = readLevel(picture);
        assert.ok(level.platforms.length > 5 && isFinishable(level), `seed ${seed} at ${JSON.stringify(style)}`);
      }
  });

  it("is checked by a test that can fail", async () => {
    const level = readLevel((await samplesOf(2))[0].picture);
    level.platforms.at(-1).from += 20;
    assert.equal(isFinishable(level), false);
  });

  it("measures linearity and the line critic from the platforms' middles", async () => {
    for (const { picture, metrics } of await samplesOf(5)) {
      const points = readLevel(picture).platforms.map(({ left, right, from, to }) => [
        (left + right) / 2,
        (from + to) / 2,
      ]);
      const mean = (value) => points.reduce((sum, point) => sum + value(...point), 0) / points.length;
      const [meanX, meanY] = [mean((x) => x), mean((x, y) => y)];
      const slope = mean((x, y) => (x - meanX) * (y - meanY)) / mean((x) => (x - meanX) ** 2);
      assertNear(metrics.linearity, mean((x, y) => Math.abs(y - meanY - slope * (x - meanX))) / 16, 0.002);
      const line = -picture.shapes.find(([, colour]) => colour.startsWith(COLOURS.line))[3];
      assertNear(
        metrics.line_distance,
        mean((x, y) => Math.abs(y - line)),
        ROUNDING,
      );
    }
  });

  it("scores each component as the paper does", async () => {
    const none = Object.fromEntries(COMPONENTS.map((name) => [`weight_${name}`, 0]));
    for (const [name, score] of Object.entries({
      enemy: 1,
      fall: 1,
      spring: 0.5,
      stomper: 0.5,
      moving_platform: -0.5,
      up: -1,
    })) {
      const { leniency } = await meansOf({ ...none, [`weight_${name}`]: 1 });
      assert.deepEqual([leniency.min, leniency.max], [score, score], name);
    }
  });

  it("keeps the candidate that the heeded critic likes best", async () => {
    const [byLine, byComponents] = await Promise.all(
      [1, 0].map((critic_weighting) => meansOf({ candidates: 30, critic_weighting, line_4: 20 })),
    );
    assert.ok(byLine.line_distance.mean < byComponents.line_distance.mean / 2);
    assert.ok(byComponents.component_distance.mean < byLine.component_distance.mean / 2);
  });
});
