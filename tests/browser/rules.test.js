import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, button, retype, useBrowser } from "../support/browser.js";
import { until } from "../support/program.js";

const open = (page, name) => button(page, name).click();

async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

describe("the editor of rules", () => {
  const { server, visit } = useBrowser();
  const savedText = async (name) => (await server.call("GET", `sources/${name}/files`)).files[0].text;

  it("lets a designer add an asset, see it in the running level, learn of a conflict, and save", () =>
    visit("library", async (page) => {
      await open(page, "New");
      await page.getByRole("link", { name: /Assets and rules/ }).click();
      await enter(page, "New asset", "Gem Stone");
      await page.getByLabel("Colour of gem_stone").fill("#aa00ff");
      await page.getByLabel("gem_stone is passable").check();
      await assertAccessible(page);
      await open(page, "Neighbours");
      for (const pair of [
        "gem_stone above air",
        "air above gem_stone",
        "gem_stone right of air",
        "air right of gem_stone",
      ])
        await page.getByLabel(pair, { exact: true }).check();
      await page.getByLabel("coin right of air", { exact: true }).uncheck();
      await page.locator('.live-level rect[fill="#aa00ff"]').first().waitFor({ state: "attached" });

      await open(page, "Rules");
      await enter(page, "At least: rock", "5");
      await page
        .getByRole("alert")
        .getByText(/at least 5 rock in a strip[^]*at most 4 rock in a strip/)
        .waitFor();
      await open(page, "Undo");
      await page.getByRole("alert").waitFor({ state: "detached" });
      await assertAccessible(page);

      await open(page, "Save");
      await page.getByLabel("Version").waitFor();
      const text = await savedText("my-rules.lp");
      assert.match(text, /#const coins = -2\. % tunable -5\.\.2\n/);
      assert.match(text, /\ncompatible\(air,air,right\)\. compatible\(air,rock,right\)\.\n/);
      assert.doesNotMatch(text, /at_least/);
      await open(page, "Range");
      await page.locator(".sample-card").first().waitFor();
    }));

  it("shows a strip's facts, and a mistake at its line, and keeps the draft", () =>
    visit("edit?source=platformer&tab=code&set.height=6", async (page) => {
      await open(page, "Debug");
      await page
        .getByText(/contains_asset\(tile\(\d+,6\),\w+\)\.\s+carry/)
        .first()
        .waitFor();
      await retype(page, "asset(a).\n\nbig(X) :- asset(a).");
      await page.reload();
      await page.getByRole("alert").getByText("platformer.lp:3: error: unsafe variables").waitFor();
      assert.equal(await page.locator(".cm-lintRange-error").textContent(), "big(X) :- asset(a).");
    }));

  it("learns from examples, takes a picture, removes an asset, and copies the knowledge base", async () => {
    await server.call("PUT", "sources/examples.txt", {
      files: [{ name: "examples.txt", text: "......\n..o...\n.##..#\n######\n" }],
      options: { solid: "#" },
    });
    await visit("edit?template=rules.lp", async (page) => {
      await open(page, "Learn from levels");
      await open(page, "Use these in place of my rules");
      await page.getByLabel(/^Picture of solid/).setInputFiles({
        name: "wall.png",
        mimeType: "image/png",
        buffer: await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 40 } }),
      });
      await until(() => page.locator(".asset-swatch img").evaluate((image) => image.naturalWidth === 24));
      await page.locator(".live-level image").first().waitFor({ state: "attached" });
      await page
        .getByRole("button", { name: /^Remove tile/ })
        .last()
        .click();
      await open(page, "Knowledge base");
      await open(page, "Copy it into my code");
      await page.getByLabel("Name").fill("learned");
      await open(page, "Save");
      await page.getByLabel("Version").waitFor();
    });
    assert.match(await savedText("learned.lp"), /^% Learned from 1 example level\.[^]*\nknowledge_base\./);
    const { result } = await server.run({ kind: "generate", source: "learned.lp" });
    assert.match(result.rows.join(""), /^[.#]{160}$/);
  });

  it("says that no level can end as is required, and forgets the rule with its asset", () =>
    visit("edit?template=rules.lp&tab=limits", async (page) => {
      await page.getByLabel("Which tiles").selectOption("last");
      await page.getByLabel("What they must be").selectOption("rock");
      await open(page, "Require");
      await page
        .getByRole("alert")
        .getByText(/No level is possible/)
        .waitFor();
      await open(page, "Assets");
      await page.getByLabel("Remove rock").click();
      await enter(page, "New asset", "Coins");
      await page.getByLabel("Colour of coins_asset").waitFor();
      await open(page, "Code");
      assert.doesNotMatch(await page.locator(".cm-content").innerText(), /requires/);
    }));

  it("builds the template upward", () =>
    visit("edit?template=rules.lp&tab=limits", async (page) => {
      await open(page, "upward");
      await page.getByLabel("Name").fill("tower");
      await open(page, "Save");
      await page.getByRole("option", { name: /Version 1/ }).waitFor({ state: "attached" });
      const { result } = await server.run({ kind: "era", source: "tower.lp", samples: 50 });
      const { rows } = (await server.run({ kind: "generate", source: "tower.lp" })).result;
      assert.deepEqual([result.failed, rows.length, rows[0].length], [0, 40, 8]);
    }));
});
