import { createContext, type ComponentType } from "preact";
import type { Query } from "./address";
import type { Job } from "./types";

export interface Page {
  /** Its place in the address: #/name. */
  name: string;
  title: string;
  /** For the top bar of a phone. */
  shortTitle?: string;
  View: ComponentType;
  /** It is reached by links, and is not in the top bar. */
  isHidden?: boolean;
  /** A shared session does not follow anyone here. */
  isPrivate?: boolean;
  /** It works on the chosen source and its sliders, which are carried along between such pages. */
  sharesSource?: boolean;
  /** The view that shows a stored job, if this page is the one to show it. */
  opens?: (job: Job) => Query | undefined;
}

export const PagesContext = createContext<Page[]>([]);
