import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { assertAccessible, downloadedBy, useBrowser } from "../support/browser.js";
import { blankMap, changedCells, floorOf, textOf } from "../support/maps.js";
import { fixture, until } from "../support/program.js";

const BLANK = blankMap([
  [2, 2],
  [29, 29],
]);
const DUNGEON = readFileSync(fixture("maps/dungeon.lua"), "utf8");
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const suggested = (page, revision) => page.locator(`[data-revision="${revision}"][aria-busy="false"]`).waitFor();

async function drag(page, board, from, to, side = 32) {
  const canvas = page.getByRole("application", { name: board });
  const box = await until(async () => (await canvas.boundingBox())?.width > 100 && canvas.boundingBox());
  const placeOf = ([x, y]) => [box.x + ((x + 0.5) * box.width) / side, box.y + ((y + 0.5) * box.height) / side];
  await page.mouse.move(...placeOf(from));
  await page.mouse.down();
  await page.mouse.move(...placeOf(to));
  await page.mouse.up();
}

/** The browser's own private files stand in for the disk, since a test cannot work the system's file picker. */
const onDisk = (page, text) =>
  page.evaluate(async (text) => {
    const handle = await (
      await globalThis.navigator.storage.getDirectory()
    ).getFileHandle("dungeon.lua", { create: true });
    globalThis.showOpenFilePicker = async () => [handle];
    if (text === undefined)
      return handle
        .getFile()
        .then((file) => file.text())
        .catch(() => "");
    const draft = await handle.createWritable();
    await draft.write(text);
    await draft.close();
  }, text);

describe("The map editor", () => {
  const { server, visit } = useBrowser();
  const withMap = async (use, options) => {
    const { id } = await server.call("POST", "maps", { rows: BLANK });
    const stored = (revision) =>
      until(() => server.call("GET", `maps/${id}`).then((map) => map.revision === revision && map));
    return visit(`map?id=${id}`, (page) => suggested(page, 1).then(() => use(page, stored, id)), options);
  };

  it("draws with each tool and the keyboard, undoes, and downloads", () =>
    withMap(async (page, stored) => {
      await drag(page, "Your map", [2, 2], [9, 2]);
      await press(page, "Rectangle");
      await drag(page, "Your map", [10, 1], [13, 4]);
      assert.equal(floorOf((await stored(3)).rows).length, 2 + 7 + 16);
      await page.keyboard.press("Control+z");
      assert.equal(floorOf((await stored(4)).rows).length, 9);
      await press(page, "Redo");
      await page.getByRole("application", { name: "Your map" }).focus();
      for (const key of ["l", "Space", "ArrowDown", "ArrowDown", "Space"]) await page.keyboard.press(key);
      assert.equal((await stored(6)).rows[6][13], ".");
      await press(page, "Fill");
      await press(page, "Lock");
      await drag(page, "Your map", [11, 2], [11, 2]);
      const { locks, rows } = await stored(7);
      assert.equal(locks.join("").split("x").length - 1, 26);
      await assertAccessible(page);
      await press(page, "File");
      assert.equal(String(await downloadedBy(page, () => press(page, "Text"))), textOf(rows));
    }));

  it("applies only the selected part of a suggestion, and reverts it", () =>
    withMap(async (page, stored, id) => {
      const turn = await server.call("GET", `maps/${id}/turn`);
      await page.getByText("Drag to reveal").waitFor();
      assert.ok(await page.getByRole("button", { name: "Apply selection" }).isDisabled());
      await drag(page, "The suggestion", [0, 0], [31, 15]);
      await press(page, "Invert");
      await press(page, "Apply selection");
      assert.deepEqual((await stored(2)).rows, [...BLANK.slice(0, 16), ...turn.rows.slice(16)]);
      await press(page, "Revert");
      assert.deepEqual((await stored(3)).rows, BLANK);
      await press(page, "Another");
      await suggested(page, 4);
      await page.reload();
      await press(page, "Earlier suggestion");
      await page.getByText(/^turn [1-3]$/).waitFor();
    }));

  it("zooms both boards about the pointer, and scrolls them together", () =>
    withMap(async (page, stored) => {
      const [mine, theirs] = ["Your map", "The suggestion"].map((name) => page.getByRole("application", { name }));
      const [before, beside] = [await mine.boundingBox(), await theirs.boundingBox()];
      const areInStep = async () => {
        const [one, other] = [await mine.boundingBox(), await theirs.boundingBox()];
        return Math.abs(other.x - one.x - (beside.x - before.x)) < 1 && one.y === other.y && one;
      };
      const place = [before.x + (before.width * 20.5) / 32, before.y + (before.height * 10.5) / 32];
      await page.mouse.move(...place);
      await page.keyboard.down("Control");
      await page.mouse.wheel(0, -100);
      await page.keyboard.up("Control");
      await until(async () => (await areInStep()).width > 1.4 * before.width);
      await page.mouse.click(...place);
      assert.equal((await stored(2)).rows[10][20], ".");
      const { y } = await mine.boundingBox();
      await page.mouse.wheel(0, 50);
      await until(async () => (await areInStep()).y < y);
      await page.keyboard.press("-");
      await until(async () => (await mine.boundingBox()).width === before.width);
    }));

  it("takes a map from the grid, and shows it on a generator's range", () =>
    withMap(
      async (page, stored) => {
        await press(page, "Variety");
        await page.locator(".variety-grid button").first().click();
        await press(page, "Apply all");
        assert.ok((await stored(2)).playable);
        await press(page, "Range");
        await until(async () => (await page.locator(".map-point").count()) === 2);
      },
      { colorScheme: "dark" },
    ));

  it("lets a second window watch, and take the pen", () =>
    withMap((page, stored, id) =>
      visit(`map?id=${id}`, async (other) => {
        await drag(page, "Your map", [2, 2], [9, 2]);
        await suggested(other, 2);
        await press(other, "Take the pen");
        await page.getByText("you are watching").waitFor();
        await other.getByText("you are watching").waitFor({ state: "detached" });
        await drag(other, "Your map", [9, 2], [9, 5]);
        assert.equal(changedCells(BLANK, (await stored(4)).rows).length, 10);
      }),
    ));

  it("loses no stroke to a dropped connection, even across a reload", () =>
    withMap(async (page, stored) => {
      await page.route("**/api/maps/*", (route) => route.abort());
      await drag(page, "Your map", [2, 2], [9, 2]);
      await drag(page, "Your map", [9, 2], [9, 5]);
      page.on("dialog", (dialog) => dialog.accept());
      await page.reload();
      await page.getByText("Saving…").waitFor();
      await page.unroute("**/api/maps/*");
      assert.equal(changedCells(BLANK, (await stored(3)).rows).length, 10);
    }));

  it("draws by touch on a phone, and zooms by a pinch", () =>
    withMap(
      async (page, stored) => {
        await page.getByRole("application", { name: "Your map" }).tap();
        assert.equal(changedCells(BLANK, (await stored(2)).rows).length, 1);
        assert.ok(await page.evaluate("document.querySelector('main').scrollWidth <= innerWidth"));

        const board = page.getByRole("application", { name: "Your map" });
        const { x, y, width } = await board.boundingBox();
        const screen = await page.context().newCDPSession(page);
        const fingers = (gap) => [-gap, gap].map((shift, id) => ({ id, x: x + width / 2 + shift, y: y + 60 }));
        for (const [type, touchPoints] of Object.entries({
          touchStart: fingers(30),
          touchMove: fingers(90),
          touchEnd: [],
        }))
          await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
        await until(async () => (await board.boundingBox()).width > 1.5 * width);
        await page.getByLabel("Name").fill("Pinched");
        await page.keyboard.press("Enter");
        const { name, rows } = await stored(3);
        assert.deepEqual([name, changedCells(BLANK, rows).length], ["Pinched", 1]);
      },
      { viewport: { width: 390, height: 844 }, hasTouch: true },
    ));

  it("stays linked to a dungeon, and never writes over a file that it could not read", () =>
    visit("map", async (page) => {
      await onDisk(page, DUNGEON);
      await press(page, "Open a file");
      await page.getByRole("button", { name: "1. Crypt" }).click();
      await suggested(page, 1);
      const board = page.getByRole("application", { name: "Your map" });
      await press(page, "Peek");
      const before = await board.boundingBox();
      await press(page, "Apply all");
      await page.getByText("Reload the project").waitFor();
      assert.deepEqual(await board.boundingBox(), before);
      assert.notEqual(await onDisk(page), DUNGEON);

      const saved = DUNGEON.replace("torch_holder_1", "torch_holder_22");
      await onDisk(page, saved);
      await press(page, "Apply again");
      await page.getByText("Reload the project").waitFor();
      const rewritten = await onDisk(page);
      assert.ok(rewritten !== saved && rewritten.includes("torch_holder_22"));

      await onDisk(page, DUNGEON.slice(0, 400));
      await page.getByText(/Nothing is written.*line 18/).waitFor();
      await drag(page, "Your map", [0, 15], [5, 15], 16);
      await page.getByText("Saved", { exact: true }).waitFor();
      assert.equal(await onDisk(page), DUNGEON.slice(0, 400));
      await onDisk(page, rewritten);
      await page.getByRole("alert").waitFor({ state: "detached" });

      await page.reload();
      await page.getByText("not written to dungeon.lua").waitFor();
      await onDisk(page);
      await press(page, "link to it");
      await page.getByText("not written to dungeon.lua").waitFor({ state: "detached" });
    }));

  it("starts from a generator's sample", () =>
    visit("", async (page) => {
      await page.locator(".sample-card canvas").first().click();
      await press(page, "Edit as a map");
      await suggested(page, 1);
      assert.match(await page.getByLabel("Name").inputValue(), /^Seed \d+ of cave$/);
    }));

  it("reverts only what is still as it was applied, and draws around locks", () =>
    withMap(async (page, stored) => {
      const paint = async (name, from, to) => {
        await press(page, name);
        await drag(page, "Your map", from, to);
      };
      await press(page, "Peek");
      await press(page, "Apply all");
      const applied = await stored(2);
      await press(page, "Rectangle");
      await paint("Lock", [0, 0], [31, 15]);
      await stored(3);
      await paint("Wall", [4, 10], [27, 20]);
      await page.getByText("Locked cells were left as they are").waitFor();
      await stored(4);
      await paint("Floor", [4, 19], [27, 20]);
      await stored(5);
      await press(page, "Revert");
      const { rows } = await stored(6);
      const dug = `####${".".repeat(24)}####`;
      assert.deepEqual(rows, [...applied.rows.slice(0, 16), ...BLANK.slice(16, 19), dug, dug, ...BLANK.slice(21)]);
    }));

  it("applies one suggestion for a double click, and keeps a stroke whole across what it reverts", () =>
    withMap(async (page, stored) => {
      await press(page, "Peek");
      await page.getByRole("button", { name: "Apply all" }).click();
      await stored(2);
      await suggested(page, 2);
      await page.getByRole("button", { name: "Apply all" }).dispatchEvent("click", { detail: 2 });
      await press(page, "Rectangle");
      await drag(page, "Your map", [2, 14], [29, 15]);
      await stored(3);
      await press(page, "Revert");
      const dug = `##${".".repeat(28)}##`;
      assert.deepEqual((await stored(4)).rows, BLANK.toSpliced(14, 2, dug, dug));
    }));

  it("has nothing to revert once the suggestion is undone", () =>
    withMap(async (page, stored) => {
      await press(page, "Peek");
      await press(page, "Apply all");
      await stored(2);
      await press(page, "Undo");
      await drag(page, "Your map", [3, 3], [20, 20]);
      await stored(4);
      assert.ok(await page.getByRole("button", { name: "Revert" }).isDisabled());
    }));

  it("frees the pen when it lapses", () =>
    withMap(async (page, stored, id) => {
      await page.clock.install();
      await server.call("PATCH", `maps/${id}`, { edits: [[5, 5, "floor"]], pen: "another window" });
      await page.getByText(/has the pen/).waitFor();
      await until(() =>
        page.clock.fastForward(61_000).then(async () => (await page.getByText(/has the pen/).count()) === 0),
      );
    }));

  async function linkToCrypt(page) {
    await onDisk(page, DUNGEON);
    await press(page, "Open a file");
    await page.getByRole("button", { name: "1. Crypt" }).click();
    await page.getByText(/^Linked to dungeon.lua/).waitFor();
  }

  it("writes the last stroke to a linked file, though the editor is left at once", () =>
    visit("map", async (page) => {
      await linkToCrypt(page);
      await drag(page, "Your map", [6, 10], [8, 10], 16);
      await page.getByRole("link", { name: "All maps" }).click();
      await until(async () => (await onDisk(page)).includes("3,1,1,1,1,3,1,1,1,3,3,3,1,1,1,3"));
    }));

  const [, SECOND] = DUNGEON.split("--- level 2 ---");
  const STRANGERS = {
    "its level is deleted": `--- level 1 ---${SECOND}`,
    "another mod has a level of its name": DUNGEON.replace(
      /^\t(3,.*),$/gm,
      (_, row) => `\t${row.split(",").reverse()},`,
    ).replaceAll("3,1,1,1,1,", "3,3,3,3,3,"),
  };
  for (const [what, text] of Object.entries(STRANGERS))
    it(`becomes no other level, and writes nothing, when ${what}`, () =>
      visit("map", async (page) => {
        await linkToCrypt(page);
        const id = new URLSearchParams(page.url().split("?")[1]).get("id");
        const before = await server.call("GET", `maps/${id}`);
        const isAnother = what.startsWith("another");
        if (isAnother) await page.reload();
        await onDisk(page, text);
        if (isAnother) await press(page, "link to it");
        await page.getByText(/This file has no level like "Crypt"/).waitFor();
        assert.deepEqual((await server.call("GET", `maps/${id}`)).rows, before.rows);
        await drag(page, "Your map", [6, 10], [8, 10], 16);
        await page.getByText("Saved", { exact: true }).waitFor();
        await page.waitForTimeout(1200);
        assert.equal(await onDisk(page), text);
      }));

  it("offers no download of a file that it cannot write", async () => {
    const project = JSON.parse(readFileSync(fixture("formats/values.ldtk"), "utf8"));
    Object.assign(project.levels[0].layerInstances[0], {
      __cWid: 4,
      __cHei: 4,
      intGridCsv: [...Array(16).keys()].map((cell) => cell % 2),
    });
    const files = [{ name: "values.ldtk", text: JSON.stringify(project) }];
    const { id } = await server.call("POST", "maps", { files, options: { solid: "rock" } });
    await visit(`map?id=${id}`, async (page) => {
      await page.getByText(/cannot be written to values.ldtk/).waitFor();
      await press(page, "File");
      assert.equal(await page.getByText(/Download (it )?with this map/).count(), 0);
    });
  });
});
