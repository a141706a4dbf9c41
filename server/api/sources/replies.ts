// The replies about sources.
import type { Done, Download, Seed, Setting, Settings, Tile } from "../values";

export interface Parameter {
  name: string;
  type: "int" | "float" | "bool" | "choice" | "vector";
  /** Of a vector, with its numbers' own bounds where those differ, and its normal prior if it has one. */
  length?: number;
  lows?: number[];
  highs?: number[];
  mean?: number | number[];
  sd?: number | number[];
  min: number;
  max: number;
  default: Setting;
  choices: string[] | null;
  held: boolean;
  /** What its author called it, if another column has that name. */
  declared?: string;
  /** For a discovered parameter: what the code calls it. */
  variable?: string;
  /** What a discovered choice's variable holds for each choice, unless that is 0, 1, 2... */
  values?: number[];
}

export interface Metric {
  name: string;
  help: string;
  min: number | null;
  max: number | null;
  default: boolean;
  /** For a category. */
  choices?: string[];
  /** It is a time, and so differs whenever a row is made again. */
  volatile?: boolean;
}

/** What a source holds, or can make. */
export interface SourceContents {
  kind: string;
  content: string;
  parameters: Parameter[];
  metrics: Metric[];
  tiles?: Tile[];
  stages?: string[];
  /** What its author says must hold, for `check`. */
  requirements?: string[];
  /** Its levels are known to be a platformer's. */
  side_on?: boolean;
  /** The names of a mix's members. */
  members?: string[];
  /** How many rows there are, for a source that is not a generator. */
  rows?: number;
  notes: string[];
  /** The versions of what runs it, such as "lua". */
  runtime: Record<string, string>;
  /** Why it lacks a stock metric, by the metric's name. */
  unavailable?: Record<string, string>;
  /** Options for reading that were given, and that mean nothing to it. */
  unused_options?: string[];
  layers?: string[];
  items?: {
    name: string;
    size: number[];
    tiles: Record<string, number>;
    origin?: number[];
    chunks?: number;
    places?: number;
  }[];
  /** For a generator that runs elsewhere. */
  program?: { id: string; name: string; workspace: number; fingerprint: string | null };
  variables?: Variable[];
  written?: string[];
  in_editor?: boolean;
}

export interface Description extends SourceContents {
  name: string;
  version: number;
  hash: string;
  /** The options that it is read with, whether they were asked for or are part of it, as for a run's source. */
  reading: Record<string, string | number>;
  /** For a generator that runs elsewhere. */
  is_running?: boolean;
  /** Discovered parameters were accepted for an earlier version, and none for this. */
  has_earlier_bounds?: boolean;
  /** Seconds a sample. */
  cost: number;
  unrepeatable: string | null;
  /** The discovered parameters that it has, as the option "expose" gives them. */
  expose?: string;
}

export interface KnownCase {
  requirement: string;
  /** The requirement was in the generator's own file, so it lasts only as long as it is there. */
  is_own?: boolean;
  seed: Seed;
  parameters: Settings;
}

export interface SavedSource {
  name: string;
  version: number;
  hash: string;
  saved: number;
  /** For a generator that runs elsewhere: how many times it has come back after being away. */
  connections?: number;
  is_running?: boolean;
}

export interface Library {
  bundled: { name: string; file: string; summary: string }[];
  saved: SavedSource[];
}

export interface TextFile {
  name: string;
  text: string;
}

export interface SourceFiles {
  name: string;
  /** 0 for what is not in the library yet: a template, or a copy of a bundled generator. */
  version: number;
  files: TextFile[];
  /** The names of those that are not text, or are too large or too many. To save them again, list them in `kept`. */
  others?: string[];
  options: object;
  versions: SavedSource[];
}

export interface Variable {
  name: string;
  type: "int" | "float" | "bool" | "choice";
  default: number;
  choices?: string[];
  /** What it holds for each choice, unless that is 0, 1, 2... */
  values?: number[];
  /** Of a constant or a local: with its function or its file. It will do in place of the name. */
  long_name?: string;
  /** Why discovery does not try it. One that is needed at compile time cannot be set at all. */
  left_out?: "written" | "compile_time";
  /** Its language does not tell whole numbers from reals. */
  loose?: boolean;
  /** The bounds of its type. */
  min?: number;
  max?: number;
}

/** A variable as a parameter. The bounds of a flag or a choice mean nothing. */
export interface Exposed {
  variable: string;
  name: string;
  type: Variable["type"];
  min: number;
  max: number;
  /** Of a choice, where some of its choices fail: the rest. */
  kept?: string[];
}

export interface Bounds {
  /** The variables that were last offered and turned down. */
  declined: string[];
  variables: Variable[];
  in_editor: boolean;
  accepted: Exposed[];
  earlier: Exposed[];
}

export interface Strip {
  number: number;
  assets: string[];
  facts?: string;
  answer?: string;
  answers?: number | null;
  glyphs: string;
}

export interface Strips {
  build: "sideways" | "upward";
  tiles: Record<string, Tile>;
  strips: Strip[];
  after: object;
  parameters: Parameter[];
  notes: string[];
}

export interface KeptSample {
  id: string;
  source: string;
  /** As it was given: usually one of a job's rows. */
  sample: object;
  created: number;
}

/** Rows for a program to make, or nothing if there were none in time. docs/programs.md has the protocol. */
export interface Work {
  ticket?: number;
  rows?: { seed: Seed; settings: Settings; variables: Record<string, number> }[];
  /** The kind that the server reads their content as. */
  content?: string;
  pictures?: number;
  stage?: string | null;
  probe?: boolean;
  timeout?: number;
  /** After about this many seconds, answer with the rows that are made. */
  shift?: number;
}

/** A predicate's name, then its arguments as they are written. */
export type Fact = [name: string, ...terms: string[]];

/** The texts of a file's pieces, joined, are the file. The rest is a knowledge base, or whatever is not finished. */
export interface RulePiece {
  kind: "statement" | "comment" | "space" | "rest";
  text: string;
  facts: Fact[];
}

export interface SourceReplies {
  "GET sources": Library;
  "GET sources/{}": Description;
  "PUT sources/{}": SavedSource & { problem?: string };
  "DELETE sources/{}": Done;
  "GET sources/{}/files": SourceFiles;
  "PATCH sources/{}": SavedSource;
  "GET sources/{}/cases": { cases: KnownCase[] };
  "DELETE sources/{}/cases": Done;
  "GET sources/{}/bounds": Bounds;
  "PUT sources/{}/bounds": SavedSource;
  "POST sources/{}/hand-out": { students: number };
  /** `source` names the files wherever a source is taken, until they are dropped or an hour passes without use. */
  "POST uploads": { id: string; source: string };
  "DELETE uploads/{}": Done;
  "GET templates": Record<string, string>;
  "POST sources/{}/strips": Strips;
  "POST strips": Strips;
  "POST outline": { pieces: RulePiece[] };
  "GET knowledge-base": { text: string };
  "PUT programs/{}": SavedSource & { program: string };
  "POST programs/{}/work": Work;
  "GET clients/{}": Download<"text/plain">;
  "GET kept": { kept: KeptSample[] };
  "POST kept": KeptSample;
  "DELETE kept/{}": Done;
}
