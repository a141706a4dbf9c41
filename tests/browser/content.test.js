import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { button, useBrowser } from "../support/browser.js";
import { folderOf, launch } from "../support/program.js";

const NETWORK = `import rangefinder as rf
@rf.generator(z=rf.normal(8))
def decode(z):
    return {"first": float(z[0])}
rf.require("first < 100")
rf.run()
`;

/** The light theme's start, exit, key and door, as ImageData holds them: opacity, blue, green and red. */
const GRAPH_MARKS = [0xff739e00, 0xffb27200, 0xff0082b9, 0xff005ed5];

const coloursIn = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    return [...new Set(new Uint32Array(data.buffer))];
  });

describe("content that is not a tile map", () => {
  const { server, visit } = useBrowser();

  it("is drawn: heights in shades, a graph's start, exit, keys and doors, and a record's fields", () =>
    visit("explore?source=terrain", async (page) => {
      const first = page.locator(".sample-card .picture:not(.absent)").first();
      assert.ok((await coloursIn(first)).length > 50);

      const open = async (source) => {
        await page.goto(`${server.url}#/explore?source=${source}&sample=7`);
        return (await server.run({ kind: "generate", source, seed: 7 })).result.picture;
      };
      const pinned = page.getByRole("group", { name: "Seed 7" });
      await open("keys");
      await pinned.locator("canvas[width]").waitFor();
      const drawn = await coloursIn(pinned.locator("canvas"));
      assert.ok(GRAPH_MARKS.every((colour) => drawn.includes(colour)));

      const { value } = await open("loot");
      await pinned.locator("dt").first().waitFor();
      assert.equal(await pinned.locator("dt").count(), Object.keys(value).length);
      await pinned
        .getByText(Object.values(value).find((each) => typeof each === "string"))
        .first()
        .waitFor();
    }));

  it("has a vector drawn from its prior and put back, and shows the program's own requirements", (test) =>
    visit("library", async (page) => {
      await button(page, "Connect a program").click();
      await button(page, "Make a link").click();
      const command = await page.getByLabel("What to run").inputValue();
      const client = readFileSync(new URL("../../generators/clients/rangefinder.py", import.meta.url));
      const cwd = folderOf({ "rangefinder.py": client, "mine.py": NETWORK });
      const program = launch(["-c", `exec ${command}`], { program: "bash", cwd });
      test.after(() => program.child.kill());
      await page.getByRole("link", { name: "Explore mine.py" }).click();

      const shows = (first) =>
        page.waitForFunction(
          (wanted) =>
            Math.abs(document.querySelector(".sample-card dd")?.textContent.replace("−", "-") - wanted) < 0.006,
          first,
        );
      await shows(0);
      await button(page, "Draw z from its prior").click();
      await page.getByText("8 numbers, draw 1").waitFor();
      const { metrics } = (await server.run({ kind: "generate", source: "mine.py", set: { z: "random:1" } })).result;
      assert.ok(Math.abs(metrics.first) > 0.02);
      await shows(metrics.first);
      await button(page, "Put z back to its default").click();
      await shows(0);

      await page.getByRole("navigation").getByRole("link", { name: "Check" }).click();
      await page.getByText("mine.py itself requires first < 100").waitFor();
      await page.getByRole("heading", { name: "Holds first < 100" }).waitFor();
    }));
});
