import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, useBrowser } from "../support/browser.js";
import { assertNear, folderOf, until } from "../support/program.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const valueOf = (page, label) => page.getByLabel(label, { exact: true }).inputValue().then(Number);

/** The place on the screen of a point of a plot whose axes both run from 0 to 1. */
async function placeOf(page, x, y) {
  const box = await page.locator(".pointer-area").first().boundingBox();
  return [box.x + box.width * x, box.y + box.height * (1 - y)];
}

async function copiedBy(page, name) {
  await page.evaluate(
    `addEventListener("copy", (event) => (window.copied = event.clipboardData.getData("text/plain")))`,
  );
  await button(page, name).click();
  return page.evaluate("window.copied");
}

const DROP = `
local luck = 0.5
rf.tunable("luck", 0.0, 1.0)
function generate() return luck + (math.random() - 0.5) / 10 end
rf.metric("worth", function(drop) return drop end)`;

const FAR = `
local a, b = 1.0, 0.5
rf.tunable("a", 0.0, 20.0)
rf.tunable("b", 0.0, 1.0)
function generate() return math.random() end
rf.metric("cost", function(u) return math.exp(a) * (1 + u / 10) end)
rf.metric("year", function(u) return 1001 + 3 * b + u end, "", 1001, 1005)`;

describe("Steer", () => {
  const { server, visit } = useBrowser({ words: [folderOf({ "drop.lua": DROP, "far.lua": FAR })] });

  it("tunes to a click, and applies and copies what it found", () =>
    visit("steer", async (page) => {
      await page.mouse.click(...(await placeOf(page, 0.3, 0.55)));
      await page.getByText("The target was reached").waitFor();
      assertNear(await valueOf(page, "The target for density"), 0.3, 0.01);
      await page.locator(".tuned .sample-card canvas").first().waitFor();
      await assertAccessible(page);
      const settings = JSON.parse(await copiedBy(page, "JSON"));
      assert.ok((await copiedBy(page, "Code")).includes(`solid_chance = ${settings.solid_chance};`));
      await button(page, "Apply").click();
      await until(async () => (await valueOf(page, "The value of solid chance")) === settings.solid_chance);
      const { result } = await server.run({ kind: "era", source: "cave", set: settings });
      assertNear(result.metrics.openness.mean, 0.55, 0.02);
    }));

  it("aims as finely as the axis shows, shows a long target whole, and offers log axes and the whole tail", () =>
    visit("steer?source=far.lua&x=cost&y=year", async (page) => {
      await page.mouse.click(...(await placeOf(page, 0.5, 0.5)));
      assertNear(await valueOf(page, "The target for year"), 1003, 0.2);
      const cost = page.getByLabel("The target for cost", { exact: true });
      assert.ok(await cost.evaluate((box) => box.scrollWidth <= box.clientWidth));
      await button(page, "Show the whole tail").click();
      await page.getByText("Beyond the axes").waitFor({ state: "detached" });
      await button(page, "A log axis for cost").click();
      await until(async () => {
        await page.mouse.click(...(await placeOf(page, 0.5, 0.5)));
        return (await valueOf(page, "The target for cost")) < 1e6;
      });
    }));

  it("copies the settings of rules as rules", () =>
    visit("steer?source=river&target.density=0.3&effort=60", async (page) => {
      assert.match(await copiedBy(page, "Code"), /^#const trees = -?\d\.$/m);
    }));

  it("takes a spread from a brush, and owns up to a target out of reach", () =>
    visit("steer", async (page) => {
      await page.mouse.move(...(await placeOf(page, 0.8, 0.8)));
      await page.mouse.down();
      await page.mouse.move(...(await placeOf(page, 0.96, 0.96)), { steps: 3 });
      await page.mouse.up();
      await page.getByText("The target was not reached").waitFor();
      assertNear(await valueOf(page, "The spread of density"), 0.04, 0.003);
    }));

  it("says when the budget cannot tell, and takes a larger one or a wider tolerance", () =>
    visit("steer?target.density=0.5&target.connectedness=0.6&effort=400", async (page) => {
      await page.getByText("This budget cannot tell").waitFor();
      await page.getByRole("button", { name: /^Spend [\d,]+ samples/ }).waitFor();
      assert.equal(await valueOf(page, "The tolerance for density"), 0.01);
      for (const name of ["density", "connectedness"]) {
        await page.getByLabel(`The tolerance for ${name}`).fill("0.25");
        await page.keyboard.press("Enter");
      }
      await page.getByText("The target was reached").waitFor();
      await assertAccessible(page);
    }));

  it("tunes a generator that has only one metric", () =>
    visit("steer?source=drop.lua", async (page) => {
      await page.mouse.click(...(await placeOf(page, 0.5, 0.5)));
      await page.getByText("The target was reached").waitFor();
    }));

  it("starts a fitted metric's target at the good end", () =>
    visit(
      `steer?read.derive=${encodeURIComponent("quality = logistic(5 - abs(40 * (density - 0.5)))")}`,
      async (page) => {
        await page.getByLabel("Add a target").selectOption("quality");
        assert.equal(await valueOf(page, "The target for quality"), 1);
      },
    ));

  it("opens a stored tuning from the list of runs", async () => {
    await server.run({ kind: "tune", source: "cave", target: { openness: "0.5+-0.05" }, budget: 2000, name: "Airy" });
    await visit("runs", async (page) => {
      await page.getByRole("link", { name: "Airy", exact: true }).click();
      await page.getByText("2,000 samples · saved").waitFor();
      assert.equal(await valueOf(page, "The spread of openness"), 0.05);
    });
  });

  it("draws curves with examples, smooths a slider, and tints the sliders that a move has changed", () =>
    visit("steer?tab=smoothness", async (page) => {
      await page.locator(".examples canvas").first().waitFor();
      assert.equal(await page.locator(".sweep .plot").count(), 12);
      await page.getByLabel("Smooth by").selectOption("density");
      await page.getByLabel("solid chance, smoothed by density").fill("0.5");
      // Half of the rise in density has come only well past the middle of the range, which is 0.4.
      await until(async () => (await valueOf(page, "The value of solid chance")) > 0.46);
      await page.locator(".slider[data-tinted]", { hasText: "birth limit" }).waitFor();
      assert.equal(await page.locator(".slider[data-tinted]", { hasText: "solid chance" }).count(), 0);
      await assertAccessible(page);
    }));

  it("turns a pair's surface, and takes settings from its heat map", () =>
    visit("steer?tab=codependence", async (page) => {
      await page.getByRole("button", { name: /death limit × birth limit/ }).click();
      const surface = page.getByRole("application", { name: /over death limit and birth limit/ });
      const before = await surface.innerHTML();
      await surface.press("ArrowRight");
      await until(async () => (await surface.innerHTML()) !== before);
      await assertAccessible(page);
      await page.locator(".heat rect").last().click();
      await until(async () => (await valueOf(page, "The value of death limit")) === 6);
    }));

  it("ranks the parameters that matter, and leaves out one that is held", () =>
    visit("steer?tab=sensitivity", async (page) => {
      const plot = page.getByRole("group", { name: "Sobol indices of density" });
      await plot.waitFor();
      assert.match(await plot.textContent(), /birth limit.*death limit.*the seed/);
      await assertAccessible(page);
      await button(page, "Hold birth limit at its slider").click();
      await until(async () => !(await plot.textContent()).includes("birth limit"));
    }));
});
