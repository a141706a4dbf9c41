import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { button, useBrowser } from "../support/browser.js";

describe("Illuminate", () => {
  const { visit } = useBrowser();

  it("draws the search beside the random range, and opens a cell's sample", () =>
    visit("", async (page) => {
      await page.getByText("Illuminate", { exact: true }).click();
      await page.getByText("Illuminated range of cave").first().waitFor();
      await page.getByText("Not frequencies", { exact: true }).waitFor();
      await page.locator("table.statistics[aria-busy=false]").waitFor();
      await page.locator(".explore-plot .bins").nth(1).locator("path").waitFor();
      const cell = await page
        .locator(".explore-plot .bins path")
        .first()
        .evaluate((path) => {
          const { x, y } = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
          return [x, y];
        });
      await page.mouse.click(...cell);
      await button(page, "Use these settings").waitFor();
      assert.match(await page.getByRole("dialog").textContent(), /seed.*solid.chance/is);
    }));
});
