import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, downloadedBy, useBrowser } from "../support/browser.js";
import { until } from "../support/program.js";

const SMALL = "worlds?source=village&set.side=40&radius=24";
const pixelsOf = (page) =>
  page.$$eval(".eye-view canvas", (views) => views.map((view) => view.width > 500 && view.toDataURL()));

describe("Worlds", () => {
  const { visit } = useBrowser();

  it("shows a shift with no upload, and turns a place's two views together", () =>
    visit(SMALL, async (page) => {
      await page.getByText("Preview · every place").waitFor();
      await page.getByRole("group", { name: "Flow of village: houses" }).waitFor();
      await assertAccessible(page);
      await page.locator(".top-places button").first().click();
      const settled = (unlike = []) =>
        until(async () => {
          const views = await pixelsOf(page);
          return views.length === 2 && views.every((view, index) => view && view !== unlike[index]) && views;
        });
      const views = await settled();
      assert.notEqual(views[0], views[1]);
      await page.getByRole("application", { name: /^Before/ }).press("ArrowRight");
      await settled(views);
      await page.getByRole("columnheader", { name: "Moved most" }).waitFor();
    }));

  it("measures a dragged area with changed blocks and saved components, and reopens the run", () =>
    visit(`${SMALL}&kind=isovists`, async (page) => {
      const fitted = page.locator(".loadings th").first();
      const everywhere = await fitted.textContent();
      const saved = await downloadedBy(page, () => page.getByRole("button", { name: "Save these components" }).click());
      const { x, y, width, height } = await page.locator(".world-card .pointer-area").first().boundingBox();
      await page.mouse.move(x + 0.3 * width, y + 0.4 * height);
      await page.mouse.down();
      await page.mouse.move(x + 0.6 * width, y + 0.6 * height, { steps: 3 });
      await page.mouse.up();
      await until(async () => (await fitted.textContent()) !== everywhere);

      await page.getByRole("button", { name: "Blocks" }).click();
      await page.getByLabel("oak leaves is transparent").check();
      await page.getByRole("button", { name: "Apply" }).click();
      await page
        .locator('.worlds input[type="file"]')
        .setInputFiles({ name: "fit.json", mimeType: "application/json", buffer: saved });
      await page.getByRole("heading", { name: "Saved components" }).waitFor();
      await page.getByRole("button", { name: "Run and save" }).click();
      await page.getByText("Saved · every place").waitFor();

      await page.getByRole("link", { name: "Runs" }).click();
      await page.getByRole("link", { name: "Isovists of village", exact: true }).click();
      await page.getByRole("group", { name: "Expressive range of village" }).waitFor();
      await page.getByRole("button", { name: "Blocks (1 changed)" }).waitFor();
      assert.equal(await fitted.textContent(), everywhere);
    }));
});
