import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, button, copiedBy, downloadedBy, retype, useBrowser } from "../support/browser.js";
import { parseCsv } from "../support/program.js";

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

/** With a gap of 8 or more, a wall parts 15 of its 45 open cells from the rest. */
const hall = (more = "") => `local gap, rooms = 2, 3
rf.tunable("gap", 0, 10)
rf.tunable("rooms", 1, 9)
rf.stages("dug", "walled")
function generate()
  local map = rf.grid(10, 5)
  rf.stage("dug", map)
  if gap >= 8 then map:fill(4, 1, 1, 5, rf.WALL) end
  ${more}
  rf.stage("walled", map)
  return map
end`;

const view = (query) => `check?${new URLSearchParams(query)}`;
const headline = (page, text) => page.locator(".headline", { hasText: text }).waitFor();
const seedsOn = async (page) => (await copiedBy(page, button(page, "Copy the seeds"))).trim().split("\n").map(Number);

/** The cells of a 10 by 5 picture whose colour is not that of its last cell. */
const markedCells = (canvas) =>
  canvas.evaluate((element) => {
    const side = element.width / 10;
    const colourOf = (cell) =>
      element
        .getContext("2d")
        .getImageData((cell % 10) * side, Math.floor(cell / 10) * side, 1, 1)
        .data.join();
    return [...Array(50).keys()].filter((cell) => colourOf(cell) !== colourOf(49));
  });

async function reopenFromRuns(page, title) {
  await page.getByRole("navigation").getByRole("link", { name: "Runs" }).click();
  await page.getByRole("link", { name: title, exact: true }).first().click();
  await page.getByText("· saved").waitFor();
}

describe("the Check page", () => {
  const { server, visit } = useBrowser();

  it("hunts a fault, explains it, remembers it, and sees it mended in the editor", async () => {
    await server.save("hall.lua", hall());
    await visit(view({ source: "hall.lua", effort: 400 }), async (page) => {
      const field = page.getByLabel("What must hold");
      await field.pressSequentially("conn");
      await button(page, "connectedness").click();
      await page.keyboard.type("= 1\n");
      await page.locator(".requirement", { hasText: /Holds connectedness = 1.*None of 400 samples/ }).waitFor();

      await button(page, "All settings").click();
      await button(page, "Run and save").click();
      await page.getByText("· saved").waitFor();
      await page.getByText(/It breaks where gap is at least 8/).waitFor();
      const card = page.getByRole("article").first();
      assert.deepEqual(await card.locator("dd").allTextContents(), [
        "connectedness 0.667",
        "gap 8",
        "the stage “walled”",
      ]);
      const wallAndBeyond = [...Array(50).keys()].filter((cell) => cell % 10 < 4);
      assert.deepEqual(await markedCells(card.locator("canvas")), wallAndBeyond);
      const seed = (await card.getByRole("heading").textContent()).replace("Seed ", "");
      assert.match(
        await copiedBy(page, card.getByRole("button", { name: "Copy the command" })),
        new RegExp(`^rangefinder generate hall.lua --seed ${seed} .*--set gap=8$`),
      );
      await page.getByRole("region", { name: "Known cases" }).getByRole("link", { name: seed }).waitFor();
      await assertAccessible(page);

      await page.getByRole("navigation").getByRole("link", { name: "Runs" }).click();
      await page.locator(".state.failed", { hasText: "The check failed." }).waitFor();
      await reopenFromRuns(page, "Check of hall.lua v1");
      await page.reload();
      await headline(page, "Failed");
      assert.equal(await field.inputValue(), "connectedness = 1");
      assert.equal(await button(page, "All settings").getAttribute("aria-pressed"), "true");

      await card.getByRole("link", { name: "Open in the editor" }).click();
      await page
        .getByRole("status")
        .getByText(new RegExp(`still breaks?: seeds? ${seed}`))
        .waitFor();
      assert.equal(await page.getByLabel("The value of gap").inputValue(), "8");
      await page
        .getByRole("group", { name: `Seed ${seed}` })
        .locator("canvas")
        .waitFor();
      await retype(page, hall("map:set(4, 3, rf.FLOOR)"));
      await button(page, "Save").click();
      await page.getByText(/no longer breaks|known cases breaks now/).waitFor();

      await page.getByRole("link", { name: "Open in Check" }).click();
      await headline(page, /Passed: none of \d known case/);
      assert.equal(await field.inputValue(), "connectedness = 1");
      await button(page, "Forget").click();
      await page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
      await page.getByRole("region", { name: "Known cases" }).waitFor({ state: "detached" });
      assert.deepEqual((await server.call("GET", "sources/hall.lua/cases")).cases, []);
    });
  });

  it("gives an error's text, and refuses an unknown metric without the last verdict beside it", async () => {
    await server.save("door.lua", hall('if rooms == 9 then error("<b>no door</b>") end'));
    await visit(view({ source: "door.lua", scope: "all", effort: 200 }), async (page) => {
      await page.getByText(/door.lua:9: <b>no door<\/b>/).waitFor();
      await page.getByRole("link", { name: "Open in Explore" }).first().click();
      await page
        .getByRole("group", { name: /^Seed \d+$/ })
        .getByText("no door")
        .waitFor();
      assert.equal(await page.getByLabel("The value of rooms").inputValue(), "9");
      await page.goBack();
      await page.getByLabel("What must hold").fill("fun > 1");
      await page.keyboard.press("Enter");
      await page.getByRole("alert").getByText("fun").waitFor();
      assert.equal(await page.locator(".requirement").count(), 0);
    });
  });

  it("shows a fault on the smallest map too, and gives the question as a command", async () => {
    const code = `local width = 20
      rf.tunable("width", 5, 40)
      function generate() return rf.grid(width, 3):fill(3, 1, 1, 3, rf.WALL) end`;
    await server.save("strip.lua", code);
    await visit(view({ source: "strip.lua", scope: "all", require: "region_count = 1", effort: 50 }), async (page) => {
      const card = page.getByRole("article").first();
      await card.getByText("the defaults").waitFor();
      await button(card, "Smallest").click();
      await card.getByText("width 5", { exact: true }).waitFor();
      const command = await copiedBy(page, button(page, "Copy as a command"));
      assert.match(command, /^rangefinder check strip.lua@1 --require 'region_count = 1' .*--all-settings --seed 1 /);
    });
  });

  it("names the line of a hang, after the time that is chosen", async () => {
    await server.save("loop.lua", hall("while gap == 2 do end"));
    await visit(view({ source: "loop.lua", effort: 1 }), async (page) => {
      await page.getByLabel("The time limit").fill("0.1");
      await page.keyboard.press("Enter");
      await page.getByText("timed out after 0.1 s at loop.lua:9").waitFor();
    });
  });

  it("shows a long check's verdicts so far, and cancels it", () =>
    visit(view({ source: "cave", require: "density < 1\ndensity < 0.1", effort: 1e9 }), async (page) => {
      await page.getByText("Nothing sampled yet").waitFor();
      await button(page, "Run and save").click();
      await page.getByRole("heading", { name: "Holds so far density < 1" }).waitFor();
      await page.getByRole("heading", { name: "Broken density < 0.1" }).waitFor();
      await button(page, "Cancel").click();
      await button(page, "Resume").waitFor();
    }));

  it("compares two versions from the history, with a default that changed between them", async () => {
    await server.save("wall.lua", hall());
    await server.save("wall.lua", `${hall()}\n`);
    await server.save("wall.lua", hall().replace("2, 3", "8, 3"));
    await visit("edit?source=wall.lua", async (page) => {
      await page.getByLabel("Compare with").selectOption("1");
      await headline(page, "1,000 of 1,000 seeds changed");
      await page.getByText("From wall.lua v1 to wall.lua v3.").waitFor();
      await page.getByText("1,000 first differ at the stage “walled”").waitFor();
      assert.deepEqual(await markedCells(page.locator(".pairs canvas").first()), [3, 13, 23, 33, 43]);
      const density = page.getByRole("row", { name: /^density/ }).getByRole("cell");
      assert.deepEqual(await density.allTextContents(), ["0", "0.1", "+0.1", "+0.1 to +0.1", "", "1,000 of 1,000"]);
      await page.getByText(/A sample took .* before and .* after/).waitFor();
      await assertAccessible(page);

      await button(page, "Run and save").click();
      await page.getByText("· saved").waitFor();
      await reopenFromRuns(page, "Diff of wall.lua v1 and wall.lua v3");
      await page.getByLabel("Version after").selectOption("2");
      await headline(page, "None of 1,000 seeds changed");
    });
  });

  it("compares a source with itself at other settings, as a run from the API did", async () => {
    await server.save("gap.lua", hall());
    await server.run({ kind: "diff", sources: ["gap.lua", "gap.lua"], each: [{ set: { gap: 9 } }, {}], samples: 30 });
    await visit("", async (page) => {
      await reopenFromRuns(page, "Diff of gap.lua v1 and gap.lua v1");
      await headline(page, "30 of 30 seeds changed");
      const gaps = page.getByLabel("The value of gap");
      await gaps.nth(1).waitFor();
      assert.deepEqual(await gaps.evaluateAll((all) => all.map(({ value }) => value)), ["9", "2"]);

      await page.goto(`${server.url}#/${view({ tab: "diff", source: "gap.lua", effort: 20 })}`);
      await page.getByText("Both sides are the same").waitFor();
      await gaps.nth(1).fill("8");
      await page.keyboard.press("Enter");
      await headline(page, "20 of 20 seeds changed");
      assert.equal(await gaps.first().inputValue(), "2");
    });
  });

  it("finds the first seeds, the best and a varied set, and exports them", async () => {
    const csv = await server.csv(await server.run({ kind: "era", source: "cave", samples: 300, metrics: ["density"] }));
    const rows = parseCsv(csv).map(({ seed, density }) => ({ seed: Number(seed), density: Number(density) }));
    const dense = rows.filter(({ density }) => density > 0.4).map(({ seed }) => seed);
    await visit(view({ tab: "find", source: "cave", count: 3, effort: 300 }), async (page) => {
      await page.getByLabel("Where").fill("density > 0.4");
      await page.keyboard.press("Enter");
      assert.deepEqual(await seedsOn(page), dense.slice(0, 3));
      assert.equal(await page.locator(".found-seeds canvas").count(), 3);
      const seeds = await downloadedBy(page, () => button(page, "seeds.txt").click());
      assert.equal(String(seeds), `${dense.slice(0, 3).join("\n")}\n`);
      const zip = await downloadedBy(page, () => button(page, "Save these levels").click());
      const names = new Set(zip.toString("latin1").match(/seed_\d+\.txt/g));
      assert.deepEqual(names, new Set(dense.slice(0, 3).map((seed) => `seed_${seed}.txt`)));
      await assertAccessible(page);

      const choose = async (pick, label) => {
        await button(page, pick).click();
        await page.getByLabel(label, { exact: true }).fill("300");
        await page.keyboard.press("Enter");
        await headline(page, "Found 3 seeds in 300 samples");
      };
      await choose("A varied set", "Samples at most");
      assert.ok((await seedsOn(page)).every((seed) => dense.includes(seed)));
      await choose("The best", "Samples");
      await button(page, "Run and save").click();
      await page.getByText("· saved").waitFor();
      await reopenFromRuns(page, "Seeds of cave");
      const densest = rows.toSorted((one, other) => other.density - one.density).slice(0, 3);
      assert.deepEqual(
        await seedsOn(page),
        densest.map(({ seed }) => seed),
      );
    });
  });

  it("estimates a long search's wait on a phone, and stops it", () =>
    visit(
      view({ tab: "find", source: "cave", where: "density < 0.22", count: 10000, effort: 1e9 }),
      async (page) => {
        await page.getByText("The preview stops at").waitFor();
        await button(page, "Run and save").tap();
        await headline(page, /So far .* About .* to go/);
        assert.equal(await page.evaluate(() => document.querySelector("main").scrollWidth), 360);
        await page.locator(".more-seeds").waitFor();
        await button(page, "Cancel").tap();
        await button(page, "Resume").waitFor();
        await button(page, "Copy the seeds").waitFor();
      },
      PHONE,
    ));

  it("is the last of eight places, which fit on one line at any width", () =>
    visit("check?effort=10", async (page) => {
      const places = page.getByRole("navigation").getByRole("link");
      assert.equal(await places.nth(7).textContent(), "Check");
      for (const width of [320, 375, 768, 1024]) {
        await page.setViewportSize({ width, height: 700 });
        const tops = await places.evaluateAll((all) => all.map(({ offsetTop }) => offsetTop));
        assert.deepEqual(tops, Array(8).fill(tops[0]), `at ${width}`);
        assert.ok(
          await page.getByRole("navigation").evaluate((bar) => bar.scrollWidth <= bar.clientWidth),
          `at ${width}`,
        );
      }
    }));
});
