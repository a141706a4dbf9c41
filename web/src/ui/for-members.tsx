import type { ComponentChildren } from "preact";
import { useIsMember } from "../core/workspace";

/** Controls that the server would refuse a viewer. */
export function ForMembers({ children }: { children: ComponentChildren }) {
  return useIsMember() ? children : null;
}
