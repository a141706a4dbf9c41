// What several replies share: settings, pictures, samples and summaries.

export type Setting = number | boolean | string;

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
}

export interface ImagePicture {
  kind: "image";
  width: number;
  height: number;
  /** Red, green, blue and opacity bytes, in base64. */
  pixels: string;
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

export type Picture = (GridPicture | ImagePicture | ShapesPicture | VoxelsPicture | TextPicture | { kind: "none" }) & {
  output?: string;
};

export interface Sample {
  row?: number;
  seed: number;
  name?: string;
  parameters: Settings;
  metrics: Record<string, number | null>;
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
