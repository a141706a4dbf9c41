import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  assertRefused,
  csvOf,
  fileOf,
  fixture,
  folderOf,
  launch,
  parseCsv,
  resultOf,
  run,
  until,
} from "../support/program.js";
import { Server, useServer } from "../support/server.js";

// A map of ten cells a row, whose first row has as many walls as it is told, and whose second as many as the seed ends in.
const GENERATOR = `#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    printf("Seed: %s\\n", words[1]);
    int walls[] = {atoi(words[2]), atoi(words[1]) % 10, 0, 10};
    for (int y = 0; y < 4; y++, puts("")) for (int x = 0; x < 10; x++) putchar(x < walls[y] ? '#' : '.');
    puts("Done in 0 ms");
}`;
const folder = folderOf({ "gen.c": GENERATOR, "gen.command": '{"run": "./gen {seed} {walls=3:0..10}"}' });
execFileSync("gcc", ["gen.c", "-o", "gen"], { cwd: folder });
const COMMAND = `${folder}/gen {seed} {walls=3:0..10}`;
const densityOf = ({ seed, walls }) => (Number(walls) + (seed % 10) + 10) / 40;

const script = (text) => `sh ${fileOf("script.sh", text)} {seed}`;
const sampleOf = (command, ...words) => resultOf(["generate", "--command", command, ...words]);
const isAlive = (id) => existsSync(`/proc/${id}`) && !/\) Z /.test(readFileSync(`/proc/${id}/stat`, "utf8"));

describe("a command", () => {
  it("is run for each row, with any number of workers, and from a file in that file's folder", async () => {
    const table = await csvOf(["rera", "--command", COMMAND, "--samples", 60]);
    for (const row of parseCsv(table)) assert.equal(Number(row.density), densityOf(row));
    assert.equal(await csvOf(["rera", join(folder, "gen.command"), "--samples", 60, "--workers", 1]), table);
  });

  it("can be tuned, and compared with another", async () => {
    const tuned = await resultOf([
      "tune",
      "--command",
      `${folder}/gen 0 {walls=3:0..10}`,
      "--target",
      "density=0.45",
      "--budget",
      400,
    ]);
    assert.deepEqual(tuned.parameters, { walls: 8 });
    const rows = parseCsv(
      await csvOf(["compare", "--command", COMMAND, "--command", `${folder}/gen {seed} 9`, "--seeds", "1..4"]),
    );
    assert.deepEqual(
      rows.map((row) => row.density * 40),
      [14, 15, 16, 17, 20, 21, 22, 23],
    );
  });

  it("gets each value as one word, whatever it holds, and other braces as they are", async () => {
    const words = `sh -c 'for word; do printf "word <%s>\\n" "$word"; done' - "--style={style=calm|very wild; $(id) *}" {r=0.5:0..1} {n} {n=2:-3..3} '{x = 1}' {{seed}}`;
    const { picture, parameters } = await sampleOf(
      words,
      "--set",
      "style=very wild; $(id) *",
      "--set",
      "n=-3",
      "--read-as",
      "text",
    );
    assert.deepEqual(picture.text.match(/(?<=<).*(?=>)/g), [
      "--style=very wild; $(id) *",
      "0.5",
      "-3",
      "-3",
      "{x = 1}",
      "{seed}",
    ]);
    assert.deepEqual(Object.keys(parameters), ["style", "r", "n"]);
  });

  for (const [how, text] of Object.entries({
    "with Windows' line ends and blanks": "printf '\\r\\n##. \\r\\n#.. \\r\\n\\r\\n'",
    "in colour": "printf '\\033[2J\\033[31m##\\033[0m.\\n#..\\n'",
    "with spaces between its cells": "printf '# # . \\n# . . \\n'",
    "as numbers under its size": "printf '3 2\\n1,1,0\\n1,0,0\\n'",
    "as JSON after a log": "printf 'Loading\\n[[1.0, 1, 0],\\n[1, 0, 0]]\\n'",
    "as JSON rows": `echo '["##.", "#.."]'`,
  }))
    it(`may print its map ${how}`, async () => assert.deepEqual((await sampleOf(script(text))).rows, ["##.", "#.."]));

  it("may print tiles that are not ASCII, even ones that its first sample lacked", async () => {
    const command = script(`[ $1 = 1 ] && echo '█··' || echo '█≈·'; echo '███'`);
    const { rows, metrics } = await sampleOf(command, "--seed", 2, "--solid", "█≈");
    assert.deepEqual([rows, metrics.density], [["█≈·", "███"], 5 / 6]);
  });

  for (const name of ["cave.png", "layers.tmx", "layers.tmj", "spaced.txt"])
    it(`may write ${name}, or print it`, async () => {
      const path = fixture(`formats/${name}`);
      const expected = (await resultOf(["generate", path, "--metrics", "symmetry,tile_entropy"])).metrics;
      for (const command of [`cp ${path} {out.${name.split(".")[1]}}`, `cat ${path}`]) {
        const { metrics } = await sampleOf(command, "--metrics", "symmetry,tile_entropy");
        assert.deepEqual(
          [metrics.symmetry, metrics.tile_entropy.toFixed(9)],
          [expected.symmetry, expected.tile_entropy.toFixed(9)],
          command,
        );
      }
    });

  it("fails only the rows that fail, with their status and the end of their standard error", async () => {
    const command = script(
      `case $1 in 2) seq 5000 >&2; echo no way out >&2; exit 3;; 3) kill -SEGV $$;; 4) echo '#';; esac; echo '#.'; echo '..'`,
    );
    const { failures, failed } = await resultOf(["era", "--command", command, "--seeds", "1..5"]);
    assert.equal(failed, 3);
    assert.match(failures[0].error, /^exited with status 3: .*5000\nno way out$/s);
    assert.match(failures[1].error, /^crashed \(segmentation fault\)/);
    assert.match(failures[2].error, /row 2 has 2 characters but row 1 has 1/);
  });

  it("ends with all that it started, at a time-out, at its own end and at an interrupt", async () => {
    const ids = join(folderOf(), "ids");
    const command = script(`sleep 600 & echo $! >> ${ids}; echo '#.'; [ $1 = 1 ] || wait`);
    const started = () => readFileSync(ids, "utf8").trim().split("\n");
    const { failures } = await resultOf(["era", "--command", command, "--seeds", "1,2", "--timeout", 2]);
    assert.deepEqual(
      failures.map(({ seed, error }) => [seed, error]),
      [[2, "timed out after 2 s"]],
    );
    const before = started().length;
    const endless = launch(["era", "--command", command, "--seeds", "2", "--timeout", 600]);
    await until(() => started().length >= before + 2);
    endless.child.kill("SIGINT");
    assert.equal((await endless.ended).status, 130);
    await until(() => !started().some(isAlive));
  });

  it("is refused with the cause", async () => {
    for (const [command, message] of [
      ["./no-such-program {seed}", /cannot run \.\/no-such-program: No such file/],
      ["echo {sede}", /\{sede\} is unknown/],
      ["echo {rooms=8}", /\{rooms=8:3\.\.20\}/],
      ["echo {rooms=1:3..20}", /between the bounds/],
      ["echo {seed", /not closed/],
      ["echo 'open", /cannot be split/],
      ["echo {seed} | sort", /No shell runs/],
      ["yes {seed}", /never to end/],
      ["true {seed}", /printed nothing/],
      ["true {seed} {out}", /wrote no file/],
      [`echo '{"gold": 1,}'`, /not valid JSON/],
    ])
      await assertRefused(["generate", "--command", command], message);
    await assertRefused(["era", fileOf("a.command", "#!/bin/sh\n")], /a\.command: .*"run"/);
  });
});

describe("an executable", () => {
  it("is a local program if it speaks the protocol, and otherwise is pointed to --command", async () => {
    const path = fileOf(
      "speaks",
      `#!/bin/sh
echo 'rangefinder:{"description": {"content": "grid"}, "fingerprint": "1"}'
while read -r work; do echo "rangefinder:$(echo "$work" | jq -c '{ticket, rows: [.rows[] | {rows: ["#..."]}]}')"; done`,
    );
    chmodSync(path, 0o755);
    assert.equal((await resultOf(["era", path, "--samples", 5])).metrics.density.mean, 0.25);
    await assertRefused(["era", join(folder, "gen")], /--command '.*gen \{seed\}'/);
  });
});

describe("a command and a server", () => {
  const server = useServer();
  const request = { kind: "rera", samples: 20 };
  const here = () => csvOf(["rera", "--command", COMMAND, "--samples", 20]);

  it("meet through connect, and through --server", async (test) => {
    const lent = launch(["connect", join(folder, "gen.command"), "--server", server.link, "--name", "lent"]);
    test.after(() => lent.child.kill());
    await until(() => lent.output.stderr.includes("Connected"));
    assert.equal(await server.csv(await server.run({ ...request, source: "lent" })), await here());
    assert.equal(await csvOf(["rera", "--command", COMMAND, "--samples", 20, "--server", server.link]), await here());
  });

  it("meet in a served folder, which follows the program's edits and the file's removal", async (test) => {
    const served = folderOf({ "map.sh": "echo '#...'", "map.command": '{"run": "sh map.sh {seed}"}' });
    const own = await new Server({ words: [served] }).start();
    test.after(() => own.stop());
    const density = async () => (await own.run({ kind: "generate", source: "map.command" })).result.metrics.density;
    assert.equal(await density(), 0.25);
    writeFileSync(join(served, "map.sh"), "echo '###.'  ");
    await until(async () => (await own.call("GET", "sources")).saved[0].version > 1 && (await density()) === 0.75);
    rmSync(join(served, "map.command"));
    await until(async () => (await own.call("GET", "sources/map.command")).is_running === false);
  });

  it("never meet by upload, archive or mix", async () => {
    const mark = join(folderOf(), "ran");
    const text = JSON.stringify({ run: `touch ${mark}` });
    const cwd = folderOf({ "a.command": text, "a.mix": '{"members": [{"source": "a.command"}]}' });
    execFileSync("tar", ["cf", "a.tar", "a.command"], { cwd });
    for (const name of ["a.command", "a.tar", "a.mix"]) {
      await server.call("PUT", `sources/${name}`, {
        files: [{ name, base64: readFileSync(join(cwd, name), "base64") }],
      });
      const { status, body } = await server.request("POST", "jobs", { kind: "generate", source: name });
      assert.deepEqual([status, /this machine's own user/.test(body.error)], [400, true], body.error);
    }
    assert.equal((await run(["era", join(cwd, "a.tar")])).status, 1);
    assert.ok(!existsSync(mark));
  });
});
