import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { assertAccessible, downloadedBy, useBrowser } from "../support/browser.js";
import { folderOf, OPTIMISED, run, until } from "../support/program.js";
import { csvText, points } from "../support/tables.js";
import { unzip, zipOf } from "../support/zip.js";

const drawn = (page) => page.locator('.compare-card[aria-busy="false"] .pointer-area').first().waitFor();
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function brush(page) {
  const box = await page.locator(".pointer-area").first().boundingBox();
  await page.mouse.move(box.x + box.width * 0.6, box.y + 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.7, box.y + box.height - 2, { steps: 2 });
  await page.mouse.up();
}

function drop(page, name, bytes) {
  return page.evaluate(`{
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(${JSON.stringify([...bytes])})], ${JSON.stringify(name)}));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }`);
}

describe("Compare", () => {
  const { server, visit } = useBrowser();

  it("links a brush to the gallery, and saves just those levels", () =>
    visit("compare?samples=400", async (page) => {
      await drawn(page);
      await page.getByText("Most telling pairs").waitFor();
      await assertAccessible(page);
      await brush(page);
      const count = await until(async () => {
        const shown = parseInt(await page.getByRole("heading", { name: /in the area/ }).textContent());
        return shown < 400 && shown;
      });
      const saved = unzip(await downloadedBy(page, () => button(page, "Save these levels").click()));
      assert.equal(Object.keys(saved).filter((name) => name.endsWith(".txt")).length, count);
    }));

  it("fits a metric to marks, and offers it as an axis on Explore", () =>
    visit("compare?samples=400", async (page) => {
      await drawn(page);
      for (const place of [0, 1, 2, 3])
        await page
          .getByLabel(place < 2 ? /^Mark .* good$/ : /^Mark .* bad$/)
          .nth(place)
          .click();
      await button(page, "Use as a metric").click();
      await page.locator(".panel text", { hasText: "quality" }).first().waitFor();
      await page.getByRole("link", { name: "Explore" }).click();
      await page.getByLabel("x", { exact: true }).selectOption("quality");
      await page.locator(".axis-label", { hasText: "quality" }).waitFor();
    }));

  it("draws a panel for each value, filters them, and reports a command that repeats them", () =>
    visit("compare?source=launchpad&view=multiples&samples=500", async (page) => {
      await page.getByText("swing · 500 samples").waitFor();
      await page.getByLabel("Add a filter").selectOption("line_distance");
      await page.getByLabel("Most line distance").fill("5");
      await page.keyboard.press("Enter");
      const heading = await page.getByText(/^swing · (?!500)/).textContent();
      const report = String(await downloadedBy(page, () => button(page, "Report").click()));
      assert.ok(report.includes(heading));
      const command = report.match(/<pre>rangefinder(.*?)<\/pre>/)[1].replaceAll("&lt;", "<");
      const { stdout } = await run(["-c", `${OPTIMISED} ${command} --json`], { program: "bash" });
      assert.equal(`swing · ${JSON.parse(stdout).panels[2].samples} samples`, heading);
    }));

  it("shows components with their loadings", () =>
    visit("compare?view=pca&samples=400", async (page) => {
      await drawn(page);
      assert.equal(await page.locator(".compare-card tbody tr").count(), 3);
      assert.match(
        String(await downloadedBy(page, () => page.getByLabel(/Save as SVG/).dispatchEvent("click"))),
        /pc 1/,
      );
    }));

  it("tells pinned settings from moved ones", () =>
    visit("compare?view=compare&samples=200", async (page) => {
      await button(page, "Pin these settings").click();
      await page.getByRole("cell", { name: "not told apart" }).waitFor();
      await page.getByRole("slider", { name: "solid chance" }).fill("0.5");
      await page.getByRole("cell", { name: "different" }).waitFor();
      await drawn(page);
      await assertAccessible(page);
      await page.getByLabel("Compare with").selectOption("drunkard");
      await page.getByLabel("Remove cave at the defaults").click();
      assert.deepEqual(await page.locator(".compare-card .chip").allInnerTexts(), ["drunkard"]);
    }));

  it("shows diversity and each level beside its nearest, and saves the table of means", () =>
    visit("compare?view=compare&samples=20", async (page) => {
      await page.getByLabel("Compare with").selectOption("drunkard");
      await page.getByLabel("Diversity").check();
      await page.getByLabel("Nearest levels").selectOption("tile by tile");
      await page.getByLabel("Patterns").selectOption("3");
      await page.getByRole("columnheader", { name: "tile KL, 3×3" }).waitFor();
      await page.getByRole("columnheader", { name: "compression distance" }).waitFor();
      await button(page, "Further").click();
      await page.getByText("7 to 12 of 20").waitFor();
      await until(async () => (await page.locator(".nearest-levels canvas").count()) === 12);
      await drawn(page);
      await assertAccessible(page);
      const latex = await downloadedBy(page, () => button(page, "LaTeX").click());
      assert.match(latex.toString(), /\{drunkard\} & \$[\d.]+ \\pm /);
    }));

  it("starts platformer levels on their own metrics, and compares saved files whole", async () => {
    const level = (gap) => `------\n------\nXX${gap}XXX\n`;
    const files = Array.from({ length: 40 }, (_, n) => ({ name: `${n}.txt`, text: level(n % 2 ? "-" : "X") }));
    await server.call("PUT", "sources/plains", { files });
    await visit("explore?source=plains", async (page) => {
      await page.locator(".axis-label", { hasText: "leniency" }).waitFor();
      await page.getByRole("link", { name: "Compare" }).click();
      await button(page, "Leave out gaps").waitFor();
    });
    await visit("compare?source=cave&view=compare&samples=10", async (page) => {
      await page.getByLabel("Compare with").selectOption("plains");
      await page.getByText(/plains \S+ \(40 rows\)/).waitFor();
      assert.equal(await page.getByLabel("Compare with").locator("option:disabled").textContent(), "plains");
    });
  });

  it("keeps the keyboard's place among its tabs", () =>
    visit("compare?samples=100", async (page) => {
      await button(page, "Components").press("Enter");
      await page.getByRole("heading", { name: "Principal components of cave" }).waitFor();
      assert.equal(await page.locator(":focus").textContent(), "Components");
    }));

  it("draws a long job's rows as they come, and keeps them when it is cancelled", () =>
    visit("compare?source=village&samples=50000", async (page) => {
      await page.locator(".bins path").first().waitFor();
      await button(page, "Cancel").click();
      await drawn(page);
      await page.locator("aside .sample-card canvas").first().waitFor();
    }));

  it("asks again for what the server was not there to answer", () =>
    visit("runs", async (page) => {
      await page.route("**/api/sources/*", (route) => route.abort());
      await page.goto(`${server.url}#/compare?samples=100`);
      await page.getByText("The server cannot be reached").waitFor();
      await page.unroute("**/api/sources/*");
      await drawn(page);
    }));

  it("outlines a ring of rows as one shape, and leaves out a stray one", async () => {
    const ring = Array.from({ length: 60 }, (_, n) =>
      [Math.cos, Math.sin].map((wave) => 50 + 8 * wave((n * Math.PI) / 30)),
    );
    await server.save("ring.csv", ["a,b", "0,0", "100,100", ...ring].join("\n"));
    await visit("compare?source=ring.csv&view=compare", async (page) => {
      await page.getByLabel("Compare with").selectOption("ring.csv");
      const path = await page.locator(".outline").first().getAttribute("d");
      const corners = path.match(/-?[\d.]+,-?[\d.]+/g).map((corner) => corner.split(",").map(Number));
      const { width, height } = await page.locator(".pointer-area").first().boundingBox();
      const reaches = corners.map(([x, y]) => Math.hypot(x / width - 0.5, y / height - 0.5));
      assert.ok(Math.min(...reaches) > 0.06 && Math.max(...reaches) < 0.2, String(reaches));
    });
  });

  it("keeps every panel of small multiples on the axes, however far one lies from the rest", async () => {
    const rows = points(1000).map((row) => [
      row < 50 ? 1000 + Math.sin(row) : Math.sin(row),
      Math.cos(row),
      Number(row < 50),
    ]);
    await server.save("apart.csv", csvText("a,b,is_boss", rows));
    await visit("compare?source=apart.csv&view=multiples&by=is_boss", async (page) => {
      await page.getByText("1 · 50 samples").waitFor();
      assert.ok((await page.locator(".panel").last().locator(".bins path").count()) > 0);
    });
  });

  it("opens a stored comparison from Runs", async () => {
    const { result } = await server.run({
      kind: "compare",
      sources: ["cave", "cave"],
      against: { iterations: 1 },
      samples: 100,
      name: "Smoothing",
    });
    await visit("runs", async (page) => {
      await page.getByRole("link", { name: "Smoothing", exact: true }).click();
      await page
        .getByRole("cell", { name: String(Number(result.pairs[0].energy_distance.toPrecision(3))), exact: true })
        .waitFor();
    });
  });

  it("imports a dropped zip with the layer and tiles chosen, and keeps its names as text in a report", () =>
    visit("runs", async (page) => {
      const layer = (name, data) => ({ type: "tilelayer", name, width: 2, height: 2, data });
      const map = (cells) => JSON.stringify({ layers: [layer("Sky", [9, 9, 9, 9]), layer("Rocks", cells)] });
      const zip = zipOf({ "<img src=x>.tmj": map([0, 1, 2, 2]), "b.tmj": map([0, 0, 1, 2]), "broken.tmj": "{\n[" });
      await drop(page, "<b>maps.zip", zip);
      await page.getByText(/broken.tmj was left out.*line 2/).waitFor();
      await page.getByLabel("Layer").selectOption("Rocks");
      await button(page, "1 is solid").click();
      await page.locator('[aria-label="1 is solid"][aria-pressed="false"]').waitFor();
      await button(page, "Import").click();
      await page.waitForURL(/explore/);
      assert.equal((await server.run({ kind: "era", source: "<b>maps.zip" })).result.metrics.density.mean, 3 / 8);
      await page.getByRole("link", { name: "Compare" }).click();
      await drawn(page);
      await page.locator("aside .sample-card").first().waitFor();
      const report = String(await downloadedBy(page, () => button(page, "Report").click()));
      assert.match(report, /<h1>Corner plot of &lt;b&gt;maps.zip/);
      assert.match(report, /<figcaption>&lt;img src=x&gt;/);
    }));

  it("imports a dropped folder, with the folders in it", () =>
    visit("runs", async (page) => {
      const levels = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`caves/deep/${n}.txt`, "#.\n..\n"]));
      const latin = Buffer.from("name\xe9", "latin1");
      const folder = folderOf({ ...levels, "caves/top.txt": "##\n#.\n", "caves/notes.md": latin });
      // Only a drag that the browser itself begins can hold a folder.
      const browser = await page.context().newCDPSession(page);
      const data = { items: [], files: [join(folder, "caves")], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await browser.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
      await page.getByText("121 levels.").waitFor();
      await button(page, "Import").click();
      await page.waitForURL(/explore/);
      const { items } = await server.call("GET", "sources/caves");
      assert.deepEqual([items[0].name, items.at(-1).name], ["deep/0.txt", "top.txt"]);
    }));
});
