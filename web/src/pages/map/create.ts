import { goTo } from "../../core/address";
import { api } from "../../core/api";
import type { MapState } from "../../core/types";

/** Makes a map, as POST /api/maps does, and opens it. */
export async function createMap(request: object): Promise<MapState> {
  const map = await api("POST", "maps", request);
  goTo("map", { id: map.id });
  return map;
}
