// Files that are sent as bytes, and uploads that are held before they are saved.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { describe, it } from "node:test";
import { folderOf, resultOf } from "../support/program.js";
import { useServer } from "../support/server.js";

const LEVEL = "X.\n..\n";

function formOf(files, options) {
  const form = new FormData();
  if (options) form.append("options", JSON.stringify(options));
  for (const [name, bytes] of Object.entries(files)) form.append("files", new Blob([bytes]), name);
  return form;
}

describe("an upload", () => {
  const server = useServer();

  it("is the same source as a form, as JSON and from the command line", async () => {
    const files = {
      'deep/洞 "1"; 50%.txt': LEVEL,
      "empty.md": "",
      "empty too.md": "",
      "line ends.md": "\r\n--\r\n\r\n",
      "noise.bin": randomBytes(300_000),
    };
    const list = Object.entries(files).map(([name, bytes]) => ({
      name,
      base64: Buffer.from(bytes).toString("base64"),
    }));
    const { hash } = await server.call("PUT", "sources/json", { files: list });
    assert.equal((await server.call("PUT", "sources/form", formOf(files))).hash, hash);
    const folder = folderOf(Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`sent/${name}`, bytes])));
    await resultOf(["describe", `${folder}/sent`, "--server", server.link]);
    assert.equal((await server.call("GET", "sources/sent")).hash, hash);
  });

  it("takes its reading options in a part of their own", async () => {
    await server.call("PUT", "sources/walls", formOf({ "a.txt": LEVEL }, { solid: "X" }));
    assert.equal((await server.run({ kind: "era", source: "walls" })).result.metrics.density.mean, 1 / 4);
  });

  it("is refused if its form is cut short, or has no file", async () => {
    const headers = { "Content-Type": "multipart/form-data; boundary=edge" };
    const start = '--edge\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\nX.\n..\n';
    assert.match((await server.request("PUT", "sources/cut", start, { headers })).body.error, /not a whole form/);
    assert.match((await server.request("PUT", "sources/cut", formOf({}, {}))).body.error, /at least one file/);
    await server.call("PUT", "sources/cut", `${start}\r\n--edge--\r\n`, { headers });
  });

  it("can be held and tried outside the library, and then saved without being sent again", async () => {
    const before = await server.call("GET", "sources");
    const { id, source } = await server.call("POST", "uploads", formOf({ "a.txt": LEVEL }));
    assert.equal((await server.call("GET", `sources/${source}`)).rows, 1);
    assert.deepEqual(await server.call("GET", "sources"), before);
    const { hash } = await server.call("PUT", "sources/kept", { upload: id, options: { solid: "X" } });
    assert.equal(hash, (await server.call("PUT", "sources/walls", formOf({ "a.txt": LEVEL }, { solid: "X" }))).hash);
    await server.call("DELETE", `uploads/${id}`);
    assert.match((await server.request("GET", `sources/${source}`)).body.error, /no longer holds/);
    assert.equal((await server.request("PUT", "sources/kept", { upload: id })).status, 404);
  });

  it("is held only for its own workspace, and gives way to the sender's later ones", async () => {
    const hold = () => server.call("POST", "uploads", formOf({ "a.txt": LEVEL }));
    const { source } = await hold();
    const other = await server.call("POST", "workspaces", { name: "Other" });
    assert.equal((await server.request("GET", `sources/${source}?workspace=${other.id}`)).status, 404);
    for (let more = 0; more < 4; more++) await hold();
    assert.equal((await server.request("GET", `sources/${source}`)).status, 404);
  });

  it("that could be levels or a table is asked about while held, and still opens once stored", async () => {
    const files = { "a.csv": "1,1,1,1\n1,0,2,1\n1,1,1,1\n" };
    const { source } = await server.call("POST", "uploads", formOf(files));
    assert.match((await server.request("GET", `sources/${source}`)).body.error, /Set the option "read_as"/);
    await server.call("PUT", "sources/either", formOf(files));
    const { kind, notes } = await server.call("GET", "sources/either");
    assert.equal(kind, "table");
    assert.match(notes.join(), /could hold levels/);
  });
});
