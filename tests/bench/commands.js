// A compiled command against the loop that its author would write in Python, and a call from the Python package.
import { execFileSync } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { fileOf, folderOf, OPTIMISED, ROOT } from "../support/program.js";
import { timeCommand } from "./timing.js";

const SAMPLES = 3000;

const GENERATOR = `#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    srand(atoi(words[1]));
    for (int i = 0; i < 30000; i++) rand();
    for (int y = 0; y < 40; y++, puts(""))
        for (int x = 0; x < 40; x++) putchar(rand() % 100 < 35 ? '#' : '.');
}`;

const LOOP = `import subprocess, sys
import numpy as np
from scipy import ndimage
for seed in range(int(sys.argv[2])):
    text = subprocess.run([sys.argv[1], str(seed)], capture_output=True).stdout
    solid = np.frombuffer(text, np.uint8).reshape(40, 41)[:, :40] == ord("#")
    floor = ~solid
    regions = np.bincount(ndimage.label(floor)[0].ravel())[1:]
    clear = floor & ~ndimage.binary_dilation(solid, np.ones((3, 3)))
    row = solid.mean(), clear.sum() / floor.sum(), regions.max() / floor.sum()`;

const CALLS = `import random, statistics, time, rangefinder as rf
def level(): return [[random.random() < 0.3 for x in range(8)] for y in range(8)]
def seconds():
    began = time.perf_counter()
    rf.era(level, samples=100)
    return time.perf_counter() - began
print(statistics.median(seconds() for turn in range(15)))`;

export default async function (report) {
  const program = join(folderOf(), "scatter");
  execFileSync("gcc", ["-O2", "-o", program, fileOf("scatter.c", GENERATOR)]);
  const loop = (await timeCommand(["-c", LOOP, program, SAMPLES], { program: "/usr/bin/python3" })).wall;
  const ours = (await timeCommand(["era", "--command", `${program} {seed}`, "--samples", SAMPLES, "--json"])).wall;
  report("A command, on all cores", loop / ours, "× a Python loop", {
    atLeast: 2,
    beside: `${((1000 * ours) / SAMPLES).toFixed(2)} against ${((1000 * loop) / SAMPLES).toFixed(2)} ms a sample`,
  });

  const env = {
    PATH: dirname(OPTIMISED) + delimiter + process.env.PATH,
    PYTHONPATH: join(ROOT, "generators/clients/python"),
  };
  const seconds = Number(execFileSync("/usr/bin/python3", ["-B", "-c", CALLS], { env }));
  report("rf.era of a trivial function, for 100 samples", 1000 * seconds, "ms", { atMost: 100 });
}
