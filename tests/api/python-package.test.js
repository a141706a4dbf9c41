// The package is built into a wheel, and installed where nothing of the checkout is on its path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { before, describe, it } from "node:test";
import {
  assertNear,
  assertRefused,
  csvOf,
  fileOf,
  folderOf,
  launch,
  OPTIMISED,
  ROOT,
  until,
} from "../support/program.js";
import { useServer } from "../support/server.js";

const SCATTER = `import json, os, random, sys, time, rangefinder as rf
@rf.generator(p=(0.0, 1.0), style=["none", "NA"])
def scatter(p=0.3, style="none"):
    return [[random.random() < p for x in range(8)] for y in range(8)]
`;

describe("the Python package", { concurrency: 2 }, () => {
  const server = useServer({ program: OPTIMISED });
  const environment = folderOf();
  const env = { PATH: dirname(OPTIMISED) + delimiter + process.env.PATH, MPLBACKEND: "agg", HOME: folderOf() };
  const python = join(environment, "bin/python");

  before(() => {
    const source = folderOf();
    const quietly = (program, ...words) => execFileSync(program, words, { stdio: "pipe" });
    cpSync(join(ROOT, "generators/clients/python"), source, { recursive: true });
    quietly("/usr/bin/python3", "-m", "venv", "--system-site-packages", "--without-pip", environment);
    quietly(python, "-m", "pip", "wheel", "--no-build-isolation", "--no-index", "--wheel-dir", environment, source);
    rmSync(source, { recursive: true });
    quietly(python, "-m", "pip", "install", "--no-index", "--find-links", environment, "rangefinder");
  });

  const start = (words, options) => launch(words, { program: python, env, cwd: folderOf(), ...options });

  /** Runs the code after SCATTER, and gives the value of its last line. */
  async function valueOf(code, options) {
    const script = fileOf("session.py", SCATTER + code.replace(/.*$/, (last) => `print(json.dumps(${last}))`));
    const { status, stdout, stderr } = await start([script], options).ended;
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  it("gives a function's rows as the command line gives its file's, and leaves the caller's random numbers alone", async () => {
    const client = readFileSync(join(ROOT, "generators/clients/rangefinder.py"));
    const file = join(folderOf({ "scatter.py": `${SCATTER}rf.run()`, "rangefinder.py": client }), "scatter.py");
    const csv = fileOf("rows.csv", await csvOf(["rera", file, "--samples", 50], { program: OPTIMISED }));
    const found = await valueOf(`import csv
random.seed(5); state = random.getstate()
table = rf.rera(scatter, samples=50).table
rows = list(csv.DictReader(open("${csv}")))
[table.density.tolist() == [float(row["density"]) for row in rows], table.equals(rf.rera("${file}", samples=50).table), sorted(table["style"].cat.categories), random.getstate() == state]`);
    assert.deepEqual(found, [true, true, ["NA", "none"], true]);
  });

  it("sees variables as they are at each call, and loads a model once", async () => {
    const found = await valueOf(`loaded = None
def model():
    global loaded
    loaded = loaded or open("loads", "a").write("x")
def level(): model(); return [[x < walls for x in range(10)]] * 2
means = []
for walls in range(10): means.append(rf.era(level, samples=20).metrics["density"]["mean"])
[[round(10 * mean) for mean in means], open("loads").read()]`);
    assert.deepEqual(found, [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9], "x"]);
  });

  it("evaluates exactly the rows that it is given", async () => {
    const found =
      await valueOf(`table = rf.evaluate(scatter, [{"seed": 2 ** 64 - 1, "p": 1}, {"seed": 7, "p": 0.0}, {}])
[[str(seed) for seed in table.seed], table.p.tolist(), table.density.tolist()[:2], rf.evaluate(scatter, table).equals(table)]`);
    assert.deepEqual(found, [["18446744073709551615", "7", "3"], [1, 0, 0.3], [1, 0], true]);
  });

  it("plots every row, and gives samples only while they are the ones that were measured", async () => {
    const found = await valueOf(`def level(): return scatter(chance)
chance = 0.4
result = rf.era(level, samples=300)
axes = result.plot()
share = sum(map(sum, result.content([5])[0])) / 64
chance = 0.9
try: result.content([5])
except rf.Error as problem: message = str(problem)
[axes.get_xlabel(), round(axes.collections[0].get_array().sum()), share == float(result.table.density[5]), "changed since" in message, rf.era("cave", samples=2).content()[1].shape]`);
    assert.deepEqual(found, ["density", 300, true, true, [40, 40]]);
  });

  it("keeps rows in step through conditions, masks and a DataFrame's index", async () => {
    const found = await valueOf(`import pandas
result = rf.era(scatter, samples=60, where="density > 0.3")
mask = result.table.density > 0.35
shares = [sum(map(sum, level)) / 64 for level in result.content(mask)]
mine = pandas.DataFrame({"p": [1.0, 0.0]}, index=[1, 0])
[len(shares) > 1, shares == result.table.density[mask].tolist(), mine.assign(density=rf.evaluate(scatter, mine).density).density.tolist()]`);
    assert.deepEqual(found, [true, true, [1, 0]]);
  });

  it("takes partials, keeps metrics apart, and refuses two of one name", async () => {
    const found = await valueOf(`import functools
def fills(level): level[0][:] = [True] * 8; return 0
def walls(level): return sum(map(sum, level))
empty, full = (functools.partial(scatter, p=p) for p in (0, 1))
try: rf.era(empty, metrics=[lambda level: 1, lambda level: 2])
except ValueError as problem: message = str(problem)
compared = rf.compare(empty, full, samples=5, metrics=[fills, walls]).sources
["same name" in message, [[each["name"], each["means"]["walls"]] for each in compared]]`);
    assert.deepEqual(found, [
      true,
      [
        ["scatter-1", 0],
        ["scatter-2", 64],
      ],
    ]);
  });

  it("raises with the generator's own traceback, and outlives one that crashes", async () => {
    const found = await valueOf(`import traceback
def broken(): return 1 / 0
try: rf.era(broken)
except rf.Error as problem: cause = "".join(traceback.format_exception(problem.__cause__))
def fatal(seed): return os._exit(3) if seed == 20 else scatter()
table = rf.era(fatal, seeds=range(15, 25), timeout=1).table
["return 1 / 0" in cause, table.seed[table.error.notna()].tolist()]`);
    assert.deepEqual(found, [true, [20]]);
  });

  it("works on a server with no program here, and without forking", async () => {
    const code = `rf.era; sys.modules["jax"] = json
def full(): return [[True, False]] * 2
link = "${server.link}"
[rf.compare(scatter, full, samples=50, metrics=["density"], server=link).pairs[0]["differ"], rf.era("${fileOf("t.csv", "a,b\n1,2\n3,5\n")}", server=link).table.b.tolist()]`;
    assert.deepEqual(await valueOf(code, { env: { ...env, PATH: "/nowhere" } }), [true, [2, 5]]);
  });

  it("cancels the job when it is interrupted", async () => {
    const script = `${SCATTER}rf.rera(scatter, samples=10 ** 7, server="${server.link}")`;
    const { child, ended } = start([fileOf("long.py", script)]);
    const job = async () => (await server.call("GET", "jobs")).jobs.find(({ kind }) => kind === "rera");
    await until(async () => (await job())?.done > 0);
    child.kill("SIGINT");
    assert.match((await ended).stderr, /KeyboardInterrupt/);
    assert.equal((await server.finish(await job())).state, "cancelled");
  });

  it("fails a test with the cases, and runs the manual's examples", async () => {
    const manual = [...readFileSync(join(ROOT, "docs/python.md"), "utf8").matchAll(/^```python\n([^]*?)^```/gm)];
    const test = `${manual.map(([, code]) => code).join("\n")}
def test_open():
    result = rf.check(scatter, require="density < 0.3", samples=50)
    assert result, result`;
    const { stdout } = await start(["-m", "pytest", fileOf("test_maps.py", test)]).ended;
    assert.match(stdout, /BROKEN {2}density < 0.3[^]*seed \d+[^]*1 failed, 1 passed/);
  });

  it("runs the example notebook in a real kernel", async () => {
    const cwd = folderOf();
    await start(["-m", "ipykernel", "install", "--user"]).ended;
    const script = `import json, nbclient, nbformat
book = nbclient.execute(nbformat.read("${join(ROOT, "docs/example.ipynb")}", 4))
print(json.dumps([[output.get("data") for output in cell.get("outputs", [])] for cell in book.cells]))`;
    const { status, stdout, stderr } = await start(["-c", script], { cwd }).ended;
    assert.equal(status, 0, stderr);
    const outputs = JSON.parse(stdout).map((cell) => cell.filter(Boolean));
    assert.match(outputs[3][0]["text/html"], /<img.*1,000 samples/s);
    assertNear(Number(outputs.at(-1)[0]["text/plain"]), 0.3, 0.02);
    assert.deepEqual(readdirSync(cwd), ["caves.pdf"]);
  });
});

describe("a design", () => {
  const rowsOf = (text) => csvOf(["era", "cave", "--design", fileOf("rows.csv", text)]);

  it("makes the same rows however its file was saved, and from a run's own table", async () => {
    const plain = await rowsOf("seed,solid_chance,iterations\n7,0.4,2\nbig,0.5,\n");
    assert.match(plain.split("\n")[2], /^big,.*0\.5,/);
    assert.equal(await rowsOf("My rows\r\n\r\nSolid_Chance;Seed;iterations\r\n0,4;7;2\r\n0,5;big\r\n"), plain);
    const random = await csvOf(["rera", "cave", "--samples", 20]);
    assert.equal(await rowsOf(random), random);
  });

  it("names the row and the column that are wrong", async () => {
    const refused = (text, message) => assertRefused(["era", "cave", "--design", fileOf("rows.csv", text)], message);
    await refused("seed,solid_chance\n1,0.4\n2,7\n", /Row 2 .*solid_chance/);
    await refused("seed,solid_chanse\n1,0.4\n", /solid_chanse/);
    await refused("seed,solid_chance\n1,0,4\n", /Line 2/);
    await refused("1,0.4\n", /needs a header/);
  });
});
