// Writes the notices of the libraries that are inside the program, from those libraries' own licence files.
// Usage: node notices.mjs OUTPUT BUNDLED.json COMPILER
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [output, bundled, compiler] = process.argv.slice(2);
const read = (path) => readFileSync(path, "utf8");
const section = (title, text) => `${"=".repeat(78)}\n${title}\n${"=".repeat(78)}\n\n${text.trim()}\n`;

function noticeOfPackage(folder) {
  const { name, version } = JSON.parse(read(join(folder, "package.json")));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled into the client, but has no licence file.`);
  return section(`${name} ${version}, in the browser client`, files.map((file) => read(join(folder, file))).join("\n"));
}

// One file covers libstdc++ and libgcc. Only Debian's systems say where it is, and only they make the package.
function noticeOfRuntime() {
  const title = "GCC's runtime libraries (libstdc++ and libgcc), linked statically";
  const archive = execFileSync(compiler, ["-print-file-name=libstdc++.a"], { encoding: "utf8" }).trim();
  const { status, stdout } = spawnSync("dpkg-query", ["--search", realpathSync(archive)], { encoding: "utf8" });
  if (status !== 0) return section(title, "Their licence is with the compiler that built this program.");
  return section(title, read(`/usr/share/doc/${stdout.split(":")[0]}/copyright`));
}

const preface = `Rangefinder contains the libraries below, under these licences.
The shared libraries that it loads are packages of their own, each with its own notice.
`;
writeFileSync(output, [preface, ...JSON.parse(read(bundled)).map(noticeOfPackage), noticeOfRuntime()].join("\n"));
