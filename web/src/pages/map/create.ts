import { goTo } from "../../core/address";
import { create } from "../../core/create";
import type { MapState } from "../../core/types";
import { commitFields } from "../../ui/typed-field";

/** Makes a map, as POST /api/maps does, and opens it. */
export async function createMap(request: object): Promise<MapState> {
  commitFields();
  const map = await create("maps", request);
  goTo("map", { id: map.id });
  return map;
}
