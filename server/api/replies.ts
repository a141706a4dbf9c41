// The one declaration of what each route answers. The client imports these types, the build turns them into the OpenAPI
// responses, and the tests hold every real reply against those. A key is a method and what follows "/api/", with {} for
// the path's placeholder.
import type { AccountReplies } from "./accounts/replies";
import type { MapReplies } from "./maps/replies";
import type { RunReplies } from "./runs/replies";
import type { SourceReplies } from "./sources/replies";

export type * from "./accounts/replies";
export type * from "./maps/replies";
export type * from "./runs/replies";
export type * from "./runs/results";
export type * from "./sources/replies";
export type * from "./values";

export interface Replies extends AccountReplies, MapReplies, RunReplies, SourceReplies {
  "GET health": { status: "ok"; version: string };
  "GET openapi.json": Record<string, unknown>;
  "GET analyses": Record<string, { summary: string; reading: string; options: Record<string, unknown> }>;
}

/** What a route answers with any status but 200. */
export interface Failure {
  error: string;
}
