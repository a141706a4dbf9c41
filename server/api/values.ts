// What several replies share: settings, pictures, samples and summaries.

/** A vector's is a list. */
export type Setting = number | boolean | string | number[];

/** Text, or a number that a double cannot hold, is a string. */
export type Seed = number | string;

export type Settings = Record<string, Setting>;

export type Range = [number, number];

export type Triple = [number, number, number];

export interface Tile {
  name: string;
  glyph: string;
  solid: boolean;
  colour?: string;
  hazard?: boolean;
  /** It is open, but can be stood on. */
  ledge?: boolean;
  /** In a source's own list of tiles: a data URL, where a tileset has its image. */
  picture?: string;
}

export interface GridPicture {
  kind: "grid";
  rows: string[];
  legend: Tile[];
  /** Where tiles have roles: the cells of a shortest way to an exit, numbered in reading order. */
  solution?: number[];
  /** And a first cell and a count for each run of cells that cannot be reached. */
  unreachable?: number[];
  /** In a diff: the same for the cells in which the two versions differ. */
  differing?: number[];
}

/** engine/content/graph_picture.h describes it. */
export interface GraphPicture {
  kind: "graph";
  nodes: { x: number; y: number; label: string; role?: "start" | "exit" | "key" | "door"; is_unreachable?: boolean }[];
  edges: { from: number; to: number; is_door?: boolean }[];
  solution: number[];
  is_directed: boolean;
}

export interface RecordPicture {
  kind: "record";
  value: Record<string, unknown>;
}

export interface ImagePicture {
  kind: "image";
  width: number;
  height: number;
  /** Red, green, blue and opacity bytes, in base64. */
  pixels: string;
  /** Its pixels are blended when it is enlarged. */
  is_smooth?: boolean;
}

export interface ShapesPicture {
  kind: "shapes";
  width: number;
  height: number;
  shapes: [name: string, colour: string, ...(number | string)[]][];
}

export interface Block {
  name: string;
  /** Its present name, without "minecraft:". */
  alias: string;
  colour: string;
  known: boolean;
  transparent: boolean;
  passable: boolean;
  standable: boolean;
}

/** engine/voxel/voxels.h describes it. */
export interface VoxelsPicture {
  kind: "voxels";
  origin: Triple;
  size: Triple;
  palette: Block[];
  runs: string;
  eye?: Triple;
}

export interface TextPicture {
  kind: "text";
  text: string;
  /** Of the table that it shows a row of, counted from 1. */
  row?: number;
  /** The text is why the visualiser drew nothing. */
  failed?: boolean;
}

export type Picture = (
  | GridPicture
  | GraphPicture
  | RecordPicture
  | ImagePicture
  | ShapesPicture
  | VoxelsPicture
  | TextPicture
  | { kind: "none" }
) & {
  output?: string;
};

export interface Sample {
  row?: number;
  seed: Seed;
  name?: string;
  parameters: Settings;
  /** A category is its text. */
  metrics: Record<string, number | string | null>;
  picture?: Picture;
  /** Why there is no picture. */
  no_picture?: string;
  error?: string;
  /** What the generator printed. */
  output?: string;
}

export interface Summary {
  count: number;
  mean: number | null;
  sd: number | null;
  min: number | null;
  max: number | null;
}

/** Results that earlier versions stored have no quantiles. */
export interface Distribution extends Summary {
  median?: number | null;
  p05?: number | null;
  p95?: number | null;
  /** For a category: how many rows have each value. */
  counts?: Record<string, number>;
}

export interface EncodedFile {
  name: string;
  base64: string;
}

export type Done = Record<string, never>;

/** A reply that is not JSON. */
export interface Download<MediaType> {
  media_type: MediaType;
}

/** A page of the client with all that it shows, as its address holds that. */
export interface View {
  page: string;
  query: Record<string, string | undefined>;
}
