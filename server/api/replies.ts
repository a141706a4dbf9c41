// The one declaration of what each route answers. The client imports these types, the build turns them into the OpenAPI
// responses, and the tests hold every real reply against those. A key is a method and what follows "/api/", with {} for
// the path's placeholder.
import type { AccountReplies, Session } from "./accounts/replies";
import type { MapReplies } from "./maps/replies";
import type { JobFrame, RunReplies } from "./runs/replies";
import type { SourceReplies } from "./sources/replies";

export type * from "./accounts/replies";
export type * from "./maps/replies";
export type * from "./runs/check-results";
export type * from "./runs/replies";
export type * from "./runs/results";
export type * from "./sources/replies";
export type * from "./values";

export interface Replies extends AccountReplies, MapReplies, RunReplies, SourceReplies {
  "GET health": { status: "ok"; version: string };
  "GET openapi.json": Record<string, unknown>;
  "GET analyses": Record<string, { summary: string; reading: string; options: Record<string, unknown> }>;
}

/** What the WebSocket sends for each kind of message, less its `as` and `tag`. A followed route has its reply as `data`. */
export interface Frames {
  watch: JobFrame;
  preview: JobFrame;
  session: { data: Session };
}

/** What a route answers with any status but 200. */
export interface Failure {
  error: string;
}
