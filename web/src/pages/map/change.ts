// What is sent to the server to change a map.
import type { Edit, Preferences } from "../../core/types";

export interface Change {
  edits?: Edit[];
  settings?: Partial<Preferences>;
  area?: string[];
  name?: string;
  forget_overwritten?: boolean;
  take_pen?: boolean;
}
