// A generator of several files in the editor.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { assertAccessible, button, retype, useBrowser } from "../support/browser.js";
import { folderOf, until } from "../support/program.js";

describe("the editor's files", () => {
  const { server, visit } = useBrowser();
  const saved = async (page, version) => {
    await button(page, "Save").click();
    return until(async () => {
      const source = await server.call("GET", "sources/game/files");
      return source.version === version && source;
    });
  };
  const name = async (page, tool, text, action) => {
    await button(page, tool).click();
    await page.getByLabel("File name").fill(text);
    await button(page, action).click();
  };

  it("are added, uploaded, renamed and deleted, and an error shows at its file and line", async () => {
    const script = 'local row = require "row"\nfunction generate() return { row .. require("lib.tail") } end';
    const files = [
      { name: "gen.lua", text: script },
      { name: "art.bin", base64: "/wD+" },
    ];
    await server.call("PUT", "sources/game", { files });
    await visit("edit?source=game", async (page) => {
      await page.getByText("cannot require 'row'").waitFor();
      await name(page, "Add a file", "first.lua", "Add");
      await retype(page, "\nreturn = 1");
      await name(page, "Rename first.lua", "row.lua", "Rename");
      const choosing = page.waitForEvent("filechooser");
      await button(page, "Upload a folder").click();
      await (await choosing).setFiles(join(folderOf({ "lib/tail.lua": 'return ".."', "lib/old.lua": "" }), "lib"));
      await button(page, "lib/old.lua").click();
      await button(page, "Delete lib/old.lua").click();
      await button(page, "Delete").click();
      const second = await saved(page, 2);
      assert.deepEqual(
        [second.files.map((file) => file.name), second.others],
        [["gen.lua", "lib/tail.lua", "row.lua"], ["art.bin"]],
      );

      await button(page, "Show row.lua").click();
      assert.equal(await page.locator(".cm-line:has(.cm-lintRange-error)").textContent(), "return = 1");
      await assertAccessible(page);
      await retype(page, 'return "##"');
      await saved(page, 3);
      await page.locator(".gallery canvas").first().waitFor();
      assert.equal(await button(page, "Discard changes").count(), 0);
      assert.deepEqual((await server.run({ kind: "generate", source: "game" })).result.picture.rows, ["##.."]);
    });
  });
});
