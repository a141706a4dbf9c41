// Making something on the server. A second click, or another try after an answer was lost, makes nothing new.
import { api, type Reply } from "./api";

const SECOND_CLICK_MILLISECONDS = 800;

const keys = new Map<string, string>();

export const randomName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export async function create<Path extends string>(path: Path, body: object = {}): Promise<Reply<"POST", Path>> {
  const request = JSON.stringify([path, body]);
  const key = keys.get(request) ?? randomName();
  keys.set(request, key);
  const made = await api("POST", path, body, { key });
  setTimeout(() => keys.get(request) === key && keys.delete(request), SECOND_CLICK_MILLISECONDS);
  return made;
}
