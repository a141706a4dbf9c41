// ./run on other systems, which a mount namespace stands in for. Its tools are scripts that only say who they are.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { folderOf, ROOT, run } from "../support/program.js";

const NAMESPACE = ["--map-root-user", "--mount"];
const skip = spawnSync("unshare", [...NAMESPACE, "true"]).status !== 0 && "no mount namespace can be made";

function build(id, version, env) {
  const tools = ["linux/npm", "linux/cmake", "drives/c/Program Files/nodejs/npm"];
  const folder = folderOf({
    run: readFileSync(join(ROOT, "run")),
    "packages.txt": "",
    "os-release": `ID=${id}\n${version ? `VERSION_ID="${version}"` : ""}\nPRETTY_NAME="${id} ${version}"\n`,
    ...Object.fromEntries(tools.map((tool) => [tool, `#!/bin/sh\necho "ran ${tool}" >&2\n`])),
  });
  for (const tool of tools) chmodSync(join(folder, tool), 0o755);
  const script = `mount --bind os-release /etc/os-release && mount --bind drives /mnt &&
    PATH="/mnt/c/Program Files/nodejs:$PWD/linux:$PATH" bash ./run build`;
  return run([...NAMESPACE, "sh", "-c", script], { program: "unshare", cwd: folder, env });
}

describe("./run", { skip }, () => {
  for (const [id, version] of Object.entries({ debian: "11", ubuntu: "22.04" }))
    it(`refuses ${id} ${version} before it installs anything, and says what it needs`, async () => {
      const { status, stderr } = await build(id, version);
      assert.match(stderr, new RegExp(`^${id} ${version}'s libraries are too old.*Debian 12 or Ubuntu 24.04.*\n$`));
      assert.equal(status, 1);
    });

  it("builds on later releases, on Debian's unnumbered ones, and on other systems", async () => {
    for (const release of ["debian 12", "debian 13", "debian", "ubuntu 24.04", "ubuntu 25.10", "alpine 3.20.1"]) {
      const { status, stderr } = await build(...release.split(" "));
      assert.deepEqual([status, stderr.includes("ran linux/cmake")], [0, true], `${release}: ${stderr}`);
    }
  });

  it("passes over Windows' npm under WSL, and leaves the path alone elsewhere", async () => {
    assert.match((await build("ubuntu", "24.04", { WSL_DISTRO_NAME: "Ubuntu" })).stderr, /^ran linux\/npm\n/);
    assert.match((await build("ubuntu", "24.04", { WSL_DISTRO_NAME: "" })).stderr, /^ran drives\/c\/.*npm\n/);
  });
});
