import { ApiError, apiLink, SIGNED_OUT_EVENT, type Reply } from "../core/api";
import type { NamedFile } from "./files";

export type Upload = Reply<"POST", "uploads">;

/**
 * Has the server hold the files, which the browser sends straight from the disk. `fetch` would tell no progress, and
 * takes twice as long over thousands of them.
 */
export async function upload(files: NamedFile[], onProgress: (share: number) => void): Promise<Upload> {
  const form = new FormData();
  for (const { name, file } of files) form.append("files", file, name);
  const request = new XMLHttpRequest();
  request.open("POST", apiLink("uploads"));
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(form);
  });
  const { status } = request;
  if (status === 200) return request.response as Upload;
  if (status === 401) dispatchEvent(new Event(SIGNED_OUT_EVENT));
  const unexplained = status
    ? `The server answered ${status}.`
    : "The files could not be sent. Check that the server is running and that they have not changed, and try again.";
  throw new ApiError((request.response as { error?: string } | null)?.error ?? unexplained, status);
}
