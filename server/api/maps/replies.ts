// The replies about maps. docs/map-editor.md describes each.
import type { Done, EncodedFile, Range, Tile } from "../values";

export type Cell = [x: number, y: number];

export type Ink = "floor" | "wall" | "start" | "exit" | "lock" | "unlock";

export type Edit = [x: number, y: number, what: Ink];

/** `rows` hold #, ., S and E. `locks`, like every other set of cells, hold x and dots. */
export interface Drawing {
  rows: string[];
  locks: string[];
}

export interface MapReport {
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

export interface MapState extends Drawing, MapReport {
  id: string;
  name: string;
  revision: number;
  area: string[];
  settings: Preferences;
  /** Who has drawn lately, and for how long that keeps others from it. */
  pen: { id: string; name: string; seconds_left: number } | null;
  file?: {
    name: string;
    hash: string;
    level: number;
    level_name: string;
    /** How many levels the file had. */
    levels?: number;
    /** The map cannot be written back to a file of its format. */
    is_read_only?: boolean;
    rows: string[];
    locks?: string[];
    separate_regions: boolean;
    notes?: string[];
  };
  overwritten: Edit[];
}

export interface Suggestion extends MapReport {
  /** Which turn made it. */
  number?: number;
  revision?: number;
  done?: boolean;
  generation?: number;
  generations?: number;
  fitness?: { objective: number[]; innovation: number[] };
  /** How many cells differ from the map. */
  changed?: number;
}

export interface Variety {
  x: { measure: string; range: Range };
  y: { measure: string; range: Range };
  side: number;
  elites: (MapReport & { column: number; line: number; x: number; y: number })[];
}

export interface ListedMap {
  id: string;
  name: string;
  rows: string[];
  file?: string;
  updated: number;
}

export interface MapFileVersion {
  number: number;
  kind: "read" | "written";
  created: number;
  hash: string;
}

export interface MapLevels {
  levels: { level: number; name: string; rows: string[] }[];
  notes: string[];
  tiles: Tile[];
}

export interface MapReplies {
  "GET maps": { maps: ListedMap[] };
  "POST maps": MapState;
  "GET maps/{}": MapState;
  "PATCH maps/{}": MapState;
  "DELETE maps/{}": Done;
  "GET maps/{}/turn": Partial<Suggestion>;
  "GET maps/{}/history": { suggestions: Suggestion[] };
  "GET maps/{}/variety": Variety;
  "GET maps/{}/file": EncodedFile;
  "PUT maps/{}/file": MapState;
  "GET maps/{}/versions": { versions: MapFileVersion[] };
  "POST maps/{}/versions": Done;
  "POST map-levels": MapLevels;
}
