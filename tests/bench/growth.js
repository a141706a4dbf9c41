// Every analysis and reader at a usual size and at ten times that. Time should grow no faster than the job.
import { readFileSync } from "node:fs";
import { fileOf, fixture, folderOf } from "../support/program.js";
import { secondsOf, timeCommand, withServer } from "./timing.js";

const MOST_GROWTH = 12;

/** Each gives a job for a scale of 1 or 10. */
const ANALYSES = {
  era: (scale) => ({ sources: ["dungeon"], samples: 5000 * scale }),
  rera: (scale) => ({ sources: ["maze"], samples: 2000 * scale }),
  generate: (scale) => ({ sources: ["island"], count: 20 * scale }),
  tune: (scale) => ({ sources: ["cave"], target: { density: 0.3 }, budget: 10000 * scale }),
  smoothness: (scale) => ({ sources: ["cave"], samples: 250 * scale }),
  codependence: (scale) => ({ sources: ["cave"], samples: 40 * scale }),
  sensitivity: (scale) => ({ sources: ["cave"], samples: 4000 * scale }),
  multiples: (scale) => ({ sources: ["launchpad"], parameter: "rhythm_type", samples: 5000 * scale }),
  corner: (scale) => ({ sources: ["cave"], samples: 5000 * scale }),
  pca: (scale) => ({ sources: ["cave"], samples: 5000 * scale }),
  compare: (scale) => ({ sources: ["cave", "dungeon"], samples: 1000 * scale }),
  export: (scale) => ({ sources: ["cave"], format: "png", samples: 100 * scale }),
  isovists: (scale) => ({ sources: ["village"], fraction: 0.02 * scale }),
  shift: (scale) => ({ sources: ["village"], fraction: 0.01 * scale }),
};

const cells = (count) => Array.from({ length: count }, (_, cell) => ((cell * cell) % 7 < 3 ? 1 : 0));
const lines = (count, line) => Array.from({ length: count }, (_, number) => line(number)).join("\n");
const copies = (count, ending, contents) =>
  folderOf(Object.fromEntries(Array.from({ length: count }, (_, number) => [`${number}.${ending}`, contents])));

/** Each gives a file or a folder for a scale. */
const READERS = {
  "A text level": (scale) =>
    fileOf(
      "a.txt",
      lines(200 * scale, () => cells(500).join("")),
    ),
  "A Tiled map in XML": (scale) =>
    fileOf(
      "a.tmx",
      `<map><layer name="Walls" width="500" height="${200 * scale}"><data encoding="csv">${cells(1e5 * scale)}</data></layer></map>`,
    ),
  "A Tiled map in JSON": (scale) =>
    fileOf(
      "a.tmj",
      JSON.stringify({
        layers: [{ type: "tilelayer", name: "Walls", width: 500, height: 200 * scale, data: cells(1e5 * scale) }],
      }),
    ),
  "LDtk projects": (scale) => copies(300 * scale, "ldtk", readFileSync(fixture("formats/values.ldtk"))),
  "PNG maps": (scale) => copies(300 * scale, "png", readFileSync(fixture("formats/cave.png"))),
  "Grimrock dungeons": (scale) => copies(100 * scale, "lua", readFileSync(fixture("maps/dungeon.lua"))),
  "A CSV table": (scale) => fileOf("a.csv", `a,b,c\n${lines(30000 * scale, (row) => `${row},${row / 7},${row % 9}`)}`),
  "A JSON Lines table": (scale) =>
    fileOf(
      "a.jsonl",
      lines(30000 * scale, (row) => `{"a":${row},"b":${row / 7}}`),
    ),
};

function wordsOf({ sources, ...options }) {
  const text = (value) => (typeof value === "object" ? Object.entries(value)[0].join("=") : value);
  return [...sources, ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, text(value)])];
}

export default async function (report) {
  const compare = async (what, time) => {
    const [small, large] = [await time(1), await time(10)];
    const beside = `${Math.round(small * 1000)} ms, then ${Math.round(large * 1000)} ms`;
    report(what, large / small, "× the time", { atMost: MOST_GROWTH, beside });
  };
  const timeWords = async (words) => (await timeCommand([...words, "--json"], { times: 1 })).wall;
  let seed = 0;
  await withServer({}, async (server) => {
    for (const [kind, jobAt] of Object.entries(ANALYSES)) {
      await compare(`${kind}, on the command line`, (scale) => timeWords([kind, ...wordsOf(jobAt(scale))]));
      // Each job has its own seed, so that none reuses another's rows.
      await compare(`${kind}, over HTTP`, (scale) =>
        secondsOf(async () => {
          const job = await server.run({ kind, ...jobAt(scale), seed: ++seed });
          if (job.state !== "done") throw new Error(job.error);
        }),
      );
    }
  });
  for (const [what, pathAt] of Object.entries(READERS))
    await compare(what, (scale) => timeWords(["era", pathAt(scale)]));
}
