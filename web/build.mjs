// Bundles the client into the folder named on the command line. The daemon is built with that folder inside it.
import { copyFile, rm } from "node:fs/promises";
import { build } from "esbuild";

const folder = process.argv[2];
await rm(folder, { recursive: true, force: true });
await build({
  entryPoints: { app: "src/main.tsx" },
  outdir: folder,
  chunkNames: "parts/[name]-[hash]",
  assetNames: "parts/[name]-[hash]",
  loader: { ".woff2": "file" },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
for (const name of ["icon.svg", "index.html"]) await copyFile(`src/${name}`, `${folder}/${name}`);
