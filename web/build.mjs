// Bundles the client into the folder named on the command line. The daemon is built with that folder inside it.
// All but the page itself goes in parts/, under a name with a hash, so that browsers keep it. Scripts and styles are gzipped.
// The folders of the packages that went into it are listed in bundled.json, beside the folder, for their notices.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const folder = process.argv[2];
const options = {
  outdir: `${folder}/parts`,
  entryNames: "[name]-[hash]",
  loader: { ".woff2": "file", ".svg": "copy" },
  bundle: true,
  minify: true,
  write: false,
  metafile: true,
  target: "es2022",
  logLevel: "warning",
};
const workerBuild = await build({ ...options, entryPoints: ["src/content/voxel-worker.ts"] });
const [worker] = workerBuild.outputFiles;
const { outputFiles, metafile } = await build({
  ...options,
  entryPoints: { app: "src/main.tsx", icon: "src/icon.svg" },
  define: { VOXEL_WORKER: JSON.stringify(`parts/${basename(worker.path)}`) },
  splitting: true,
  format: "esm",
});

await rm(folder, { recursive: true, force: true });
await mkdir(`${folder}/parts`, { recursive: true });
let page = await readFile("src/index.html", "utf8");
for (const { path, contents } of [...outputFiles, worker]) {
  await writeFile(path, /\.(js|css)$/.test(path) ? gzipSync(contents, { level: 9 }) : contents);
  const name = basename(path);
  page = page.replace(`"${name.replace(/-\w+\./, ".")}"`, `"parts/${name}"`);
}
await writeFile(`${folder}/index.html`, page);

const inputs = Object.keys({ ...metafile.inputs, ...workerBuild.metafile.inputs });
const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
await writeFile(`${folder}/../bundled.json`, JSON.stringify([...packages].map((path) => resolve(path)).sort()));
