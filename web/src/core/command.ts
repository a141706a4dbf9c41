// The command line that does what a request does.
import type { JobRequest, Setting } from "./types";

/** Lists whose items may hold commas, so that the option is given once for each. */
const REPEATED = ["where", "require"];

/** A word that a shell will take as it is. */
export function shellWord(text: string): string {
  return /^[\w.,:=@/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function wordsFor(name: string, value: unknown): string[] {
  const flag = `--${name.replaceAll("_", "-")}`;
  if (value === undefined || (value === "" && name !== "solid") || (Array.isArray(value) && value.length === 0))
    return [];
  if (value === true) return [flag];
  if (Array.isArray(value) && REPEATED.includes(name)) return value.flatMap((item) => [flag, String(item)]);
  if (Array.isArray(value))
    return [flag, value.every((item) => typeof item === "string") ? value.join(",") : JSON.stringify(value)];
  if (typeof value !== "object") return [flag, typeof value === "string" ? value : JSON.stringify(value)];
  return Object.entries(value as Record<string, Setting>).flatMap(([key, each]) => [flag, `${key}=${String(each)}`]);
}

/** A version, or a run's source, is known only to the server, so a command that names one is sent there. */
export function commandOf({ kind, source, sources = [source ?? ""], ...options }: JobRequest): string {
  const isSaved = [...sources, options.with].some((name) => typeof name === "string" && /^run:|@\d+$/.test(name));
  const server = isSaved ? new URL(".", location.href).href : undefined;
  const words = Object.entries({ ...options, server }).flatMap(([name, value]) => wordsFor(name, value));
  return ["rangefinder", kind, ...sources, ...words].map(shellWord).join(" ");
}
