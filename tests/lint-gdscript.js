// Parses and type-checks the GDScript files that are named, without Godot. Any diagnostic is a failure.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { AnalysisHandle } from "@gdscript-analyzer/core";

for (const path of process.argv.slice(2)) {
  const [analysis, bytes] = [new AnalysisHandle(), readFileSync(path)];
  analysis.openDocument(path, bytes.toString(), `res://${basename(path)}`);
  // Without a project, it also turns on the warnings that Godot leaves off.
  analysis.setProjectConfig("config_version=5\n");
  for (const { range, code, message } of analysis.diagnostics(path)) {
    console.error(`${path}:${bytes.subarray(0, range.start).toString().split("\n").length}: ${message} (${code})`);
    process.exitCode = 1;
  }
}
