// Whole jobs, as a newcomer does them, across the pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { assertAccessible, button, downloadedBy, retype, useBrowser } from "../support/browser.js";
import { assertNear, folderOf, launch, needsShared, parseCsv, ROOT, shared } from "../support/program.js";

const goTo = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();

async function choose(page, buttonName, path) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, buttonName).click()]);
  await chooser.setFiles(path);
}

const UNMARKED_PYTHON = `import random
import rangefinder as rf

ROCK = 0.2

@rf.generator
def field():
    return [[random.random() < ROCK for x in range(12)] for y in range(12)]

rf.run()
`;

describe("a newcomer", () => {
  const { visit } = useBrowser();

  it("follows the tutorial, from the first plot to a link to hand in", () =>
    visit("", async (page) => {
      await page.getByLabel("y", { exact: true }).selectOption("connectedness");
      await button(page, "Pin").click();
      await page.getByRole("slider", { name: "solid chance" }).fill("0.52");
      await button(page, "All settings").click();
      await page.getByText("Randomised range of cave").waitFor();

      await goTo(page, "Library");
      await button(page, "New").click();
      await page.getByRole("link", { name: /A generator in Lua/ }).click();
      await page.getByLabel("Name").fill("walk");
      const [, code] = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8").match(/```lua walk.lua\n([^]*?)```/);
      await retype(page, code);
      await button(page, "Save").click();
      await page.getByRole("slider", { name: "steps" }).fill("900");

      await page.getByRole("link", { name: "Open in Explore" }).click();
      await page.getByText("Expressive range of walk.lua").waitFor();
      await button(page, "Run and save").click();
      await page.getByText("500 samples · saved").waitFor();
      const rows = parseCsv(String(await downloadedBy(page, () => page.getByRole("link", { name: "CSV" }).click())));
      assert.deepEqual([...new Set(rows.map(({ steps, connectedness }) => `${steps} ${connectedness}`))], ["900 1"]);
      await goTo(page, "Runs");
      await page.getByRole("button", { name: /^Share R?ERA of walk.lua/ }).click();
      await button(page, "Make a read-only link").click();
      assert.match(await page.getByLabel("The read-only link").inputValue(), /#result=/);
      await assertAccessible(page);
    }));

  it("connects a Python generator, finds its parameter and tunes it", (test) =>
    visit("library", async (page) => {
      await button(page, "Connect a program").click();
      const client = await downloadedBy(page, () => page.getByRole("dialog").locator("a[download]").click());
      await button(page, "Make a link").click();
      const command = await page.getByLabel("What to run").inputValue();
      const cwd = folderOf({ "rangefinder.py": client, "mine.py": UNMARKED_PYTHON });
      const program = launch(["-c", `exec ${command}`], { program: "bash", cwd });
      test.after(() => program.child.kill());

      await page.getByRole("link", { name: "Explore mine.py" }).click();
      await page.getByRole("link", { name: "Find parameters" }).click();
      await button(page, "Search").click();
      await button(page, "Search again").waitFor();
      await button(page, "Accept 1 parameter").click();
      await page.getByRole("slider", { name: "ROCK" }).waitFor();

      await goTo(page, "Steer");
      await page.getByLabel("Add a target").selectOption("density");
      await page.getByLabel("The target for density", { exact: true }).fill("0.6");
      await page.keyboard.press("Enter");
      await button(page, "Run and save").click();
      await page.getByText("The target was reached").waitFor();
      await button(page, "Apply").click();
      assertNear(Number(await page.getByLabel("The value of ROCK").inputValue()), 0.6, 0.02);
      await assertAccessible(page);
    }));

  it("compares two Mario generators, and exports the figure", needsShared, () =>
    visit("library", async (page) => {
      for (const name of ["hopper", "notch"]) {
        await goTo(page, "Library");
        await choose(page, "Import a folder", shared(`data/mario/${name}`));
        await button(page, "Import").click();
        await page.getByText(`Expressive range of ${name}`).waitFor();
      }
      await goTo(page, "Compare");
      await button(page, "Side by side").click();
      await page.getByLabel("Compare with").selectOption("hopper");
      await page.getByRole("cell", { name: "different" }).waitFor();
      await page.locator('.compare-card[aria-busy="false"] .pointer-area').first().waitFor();
      await assertAccessible(page);
      const figure = await downloadedBy(page, () =>
        page
          .getByLabel(/Save as SVG/)
          .first()
          .dispatchEvent("click"),
      );
      assert.match(String(figure), /^<svg[^]*hopper/m);
    }),
  );

  it("reworks a Grimrock level, and gets the dungeon back with all its objects", needsShared, () =>
    visit("map", async (page) => {
      const path = shared("data/grimrock2/double_cave/dungeon.lua");
      await page.evaluate("delete window.showOpenFilePicker");
      await choose(page, "Open a file", path);
      await page.getByRole("button", { name: /Tutorial/ }).click();
      await page.locator('[data-revision="1"][aria-busy="false"]').waitFor();
      await button(page, "Peek").click();
      await button(page, "Apply all").click();
      await page.locator('[data-revision="2"][aria-busy="false"]').waitFor();
      await assertAccessible(page);
      await button(page, "File").click();
      const saved = String(await downloadedBy(page, () => page.getByRole("dialog").locator(".primary").click()));
      const original = readFileSync(path, "utf8");
      assert.notEqual(saved, original);
      assert.deepEqual(saved.match(/^spawn.*/gm), original.match(/^spawn.*/gm));
    }),
  );
});

describe("every page", () => {
  const { visit } = useBrowser();
  const VIEWS = [
    "explore",
    "steer",
    "compare?samples=400",
    "worlds?radius=8",
    "map",
    "library",
    "runs",
    "people",
    "edit?source=cave",
    "edit?source=platformer",
    "discover?source=cave",
  ];

  it("fits a phone, and is accessible in the dark theme", () =>
    visit(
      "",
      async (page) => {
        for (const view of VIEWS) {
          await page.goto(`${page.url().split("#")[0]}#/${view}`);
          await page.locator("main :is(h1, h2, .cm-content)").first().waitFor();
          await assertAccessible(page);
          const spare = await page.locator("main").evaluate((main) => main.clientWidth - main.scrollWidth);
          assert.equal(spare, 0, `${view} is too wide`);
        }
      },
      { colorScheme: "dark", viewport: { width: 390, height: 844 } },
    ));
});
