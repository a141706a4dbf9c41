// What the server sends about maps. docs/map-editor.md describes each.
import type { Range } from "../../core/types";

export type Cell = [x: number, y: number];
export type Ink = "floor" | "wall" | "start" | "exit" | "lock" | "unlock";
export type Edit = [x: number, y: number, what: Ink];

/** `rows` hold #, ., S and E. `locks`, like every other set of cells, hold x and dots. */
export interface Drawing {
  rows: string[];
  locks: string[];
}

export interface Report {
  rows: string[];
  playable: boolean;
  path: Cell[];
  unreachable?: string[];
  metrics: Record<string, number | null>;
}

export type Preset = "balanced" | "sketch" | "refine" | "classic";

export interface Preferences {
  preset: Preset;
  goal: "rooms" | "halls";
  innovation: number;
  objective: number;
  user_map: number;
  size: number;
  complexity: number;
  effort: number;
  patterns: boolean;
  keep_path: boolean;
  keep_regions: boolean;
  seed: number;
}

export interface MapState extends Drawing, Report {
  id: string;
  name: string;
  revision: number;
  area: string[];
  settings: Preferences;
  pen: { id: string; name: string } | null;
  file?: { name: string; level: number; notes?: string[] };
  overwritten: Edit[];
}

export interface Change {
  edits?: Edit[];
  settings?: Partial<Preferences>;
  area?: string[];
  name?: string;
  forget_overwritten?: boolean;
  take_pen?: boolean;
}

export interface Suggestion extends Report {
  /** Which turn made it. */
  number?: number;
  revision?: number;
  done?: boolean;
  generation?: number;
  generations?: number;
  fitness?: { objective: number[]; innovation: number[] };
}

export interface Variety {
  x: { measure: string; range: Range };
  y: { measure: string; range: Range };
  side: number;
  elites: (Report & { column: number; line: number; x: number; y: number })[];
}

export interface EncodedFile {
  name: string;
  base64: string;
}
