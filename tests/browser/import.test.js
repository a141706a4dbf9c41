import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { assertAccessible, button, useBrowser } from "../support/browser.js";
import { pngOf } from "../support/png.js";
import { folderOf } from "../support/program.js";

async function choose(page, label, files) {
  const folder = folderOf(files);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles(Object.keys(files).map((name) => join(folder, name)));
}

const IDS = [10, 2, 9, 1];
const cells = Array.from({ length: 64 }, (_, cell) => IDS[cell % 4]);
const TILED = {
  "field.tmx": `<map><tileset firstgid="1" source="art.tsx"/>
    <layer name="Ground" width="8" height="8"><data encoding="csv">${cells}</data></layer></map>`,
  "art.tsx": '<tileset tilewidth="1" tileheight="1"><image source="art.png"/></tileset>',
  "art.png": pngOf([Array.from({ length: 10 }, (_, x) => 25 * x)]),
};

async function assertPicturedInOrder(page) {
  const tiles = page.getByRole("dialog").locator(".solid-tiles button:has(img)");
  await tiles.first().waitFor();
  assert.deepEqual(await tiles.allInnerTexts(), ["1", "2", "9", "10"]);
  assert.equal(
    await tiles
      .first()
      .locator("img")
      .evaluate((image) => image.decode().then(() => image.naturalWidth)),
    1,
  );
}

/** Both come before the server has answered the first. */
const clickAtOnce = (...buttons) => Promise.all(buttons.map((each) => each.dispatchEvent("click")));

describe("Importing", () => {
  const { server, visit } = useBrowser();
  const savedNames = async () => (await server.call("GET", "sources")).saved.map(({ name }) => name);

  it("shows Tiled's tiles in order with their pictures, and saves those that are chosen", () =>
    visit("library", async (page) => {
      await choose(page, "Import files", TILED);
      await assertPicturedInOrder(page);
      await assertAccessible(page);
      await clickAtOnce(button(page, "2 is solid"), button(page, "9 is solid"));
      await page.getByLabel("Name").fill("field");
      await button(page, "Import").click();
      await page.waitForURL(/explore/);
      assert.equal((await server.run({ kind: "era", source: "field" })).result.metrics.density.mean, 0.5);
    }));

  it("offers the same tiles when a map whose walls are not known is opened in the editor", () =>
    visit("map", async (page) => {
      await page.evaluate(() => (window.showOpenFilePicker = undefined));
      await choose(page, "Open a file", TILED);
      await assertPicturedInOrder(page);
      await button(page, "10 is solid").click();
      await page.getByRole("button", { name: "1. field.tmx" }).click();
      await page.getByRole("application", { name: "Your map" }).waitFor();
      const [{ id }] = (await server.call("GET", "maps")).maps;
      assert.equal((await server.call("GET", `maps/${id}`)).rows[0], "#...#...");
    }));

  it("says what is wrong with a name, and imports once for a double click", () =>
    visit("library", async (page) => {
      await choose(page, "Import files", { cave: "#.\n..\n" });
      await page.getByText("1 level.").waitFor();
      assert.equal(await page.getByLabel("Name").inputValue(), "cave (2)");
      for (const [name, message] of [
        ["  ", /Give it a name/],
        ["a/b", /cannot have a \//],
        ["cave", /bundled generator/],
      ]) {
        await page.getByLabel("Name").fill(name);
        await page.getByRole("alert").getByText(message).waitFor();
        assert.ok(await button(page, "Import").isDisabled());
      }
      await page.getByLabel("Name").fill("once");
      const saves = [];
      page.on("request", (request) => request.method() === "PUT" && saves.push(request.url()));
      await button(page, "Import").evaluate((element) => [element.click(), element.click()]);
      await page.waitForURL(/explore/);
      assert.equal(saves.length, 1);
    }));

  it("asks whether a CSV of a few whole numbers is a level, and keeps the answer", () =>
    visit("library", async (page) => {
      await choose(page, "Import files", { "either.csv": "1,1,1,1\n1,0,2,1\n1,1,1,1\n" });
      await page.getByText(/could be a level, or a table/).waitFor();
      await page.getByLabel("Read as").selectOption("levels");
      await page.getByText("1 level.").waitFor();
      await button(page, "Import").click();
      await page.waitForURL(/explore/);
      assert.equal((await server.call("GET", "sources/either.csv")).kind, "levels");
    }));

  it("puts nothing in the library until it is accepted, so a closed tab or Cancel leaves nothing", () =>
    visit("library", async (page) => {
      const before = await savedNames();
      await choose(page, "Import files", { "bad.csv": "x;y\n1,234;2\n" });
      await page.getByLabel("Decimal mark").selectOption("comma");
      await page.getByText("1 row of 2 columns.").waitFor();
      assert.deepEqual(await savedNames(), before);
      await Promise.all([page.waitForRequest(/uploads\//), button(page, "Cancel").click()]);
      assert.deepEqual(await savedNames(), before);
    }));
});
