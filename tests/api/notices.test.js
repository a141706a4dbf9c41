import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { folderOf, ROOT } from "../support/program.js";

const read = (...path) => readFileSync(join(...path), "utf8");
const dependenciesOf = (folder) => Object.keys(JSON.parse(read(folder, "package.json")).dependencies ?? {});
const folderOfPackage = (name) => join(ROOT, "node_modules", name);

/** Two tools of the build, and two libraries that only unused parts of CodeMirror and D3 import. */
const NOT_SHIPPED = ["esbuild", "ts-json-schema-generator", "@lezer/lr", "internmap"];
const isShipped = (name) => !NOT_SHIPPED.includes(name);

/** glibc's libpthread.a and its like hold only this. */
const EMPTY_ARCHIVE = "!<arch>\n";

describe("the installed notices", () => {
  let notices;
  before(() => {
    const prefix = folderOf();
    execFileSync("cmake", ["--install", join(ROOT, "build"), "--prefix", prefix]);
    notices = read(prefix, "share/doc/rangefinder/copyright");
  });

  it("have the whole licence of each of the client's dependencies, and of theirs", () => {
    const names = new Set(dependenciesOf(ROOT).filter(isShipped));
    for (const name of names)
      for (const next of dependenciesOf(folderOfPackage(name)).filter(isShipped)) names.add(next);
    assert.ok(names.has("@fontsource-variable/inter") && names.has("d3-array"));
    for (const name of names) {
      const licence = readdirSync(folderOfPackage(name)).find((file) => /^licen[cs]e/i.test(file));
      assert.ok(notices.includes(`\n${name} `), `${name} is not named`);
      assert.ok(notices.includes(read(folderOfPackage(name), licence).trim()), `${name}'s licence is missing`);
    }
  });

  it("have the licence of the C++ library, which is the only one that is linked statically", () => {
    assert.match(notices, /GCC RUNTIME LIBRARY EXCEPTION/);
    const rules = read(ROOT, "build/build.ninja");
    assert.deepEqual([...new Set(rules.match(/(?<= )-static\S*/g))], ["-static-libstdc++"]);
    for (const archive of new Set(rules.match(/(?<= )\/usr\/\S+\.a\b/g)))
      assert.ok(read(archive) === EMPTY_ARCHIVE, archive);
  });
});
