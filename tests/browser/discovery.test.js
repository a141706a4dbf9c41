import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, copiedBy, useBrowser } from "../support/browser.js";

const CODE = `local chance, side, unused = 0.25, 10, 3
function generate()
  assert(side <= 20, "too <large>")
  return rf.grid(side, side):scatter(chance)
end`;

describe("finding parameters", () => {
  const { server, visit } = useBrowser();

  it("shows why bounds stop, refuses one that fails, accepts the rest, and offers them after an edit", async () => {
    await server.save("mine.lua", CODE);
    await visit("explore?source=mine.lua", async (page) => {
      await page.getByRole("link", { name: "Find parameters" }).click();
      await page.getByRole("button", { name: "Search", exact: true }).click();
      const side = page.getByRole("article", { name: "side" });
      await side.getByText("Fails at 21").waitFor();
      await side.getByText("too <large>").waitFor();
      await page.getByRole("button", { name: "Search again" }).waitFor();
      assert.equal(await side.locator("canvas").count(), 3);
      assert.match(await page.locator(".left-out").textContent(), /No effect.*unused/);
      await assertAccessible(page);

      await page.getByLabel("The name of chance").fill("rock");
      await page.getByLabel("The highest side").fill("30");
      await page.keyboard.press("Enter");
      await page.getByRole("button", { name: "Accept 2 parameters" }).click();
      await page.getByRole("alert").getByText("does not work with side at 30").waitFor();
      await page.getByLabel("Accept side").uncheck();
      await page.getByRole("button", { name: "Accept 1 parameter" }).click();
      await page.getByRole("slider", { name: "rock" }).waitFor();

      await page.locator(".sample-card").first().click();
      const command = await copiedBy(page, page.getByRole("button", { name: "Copy command" }));
      assert.match(command, /generate mine.lua@2 .*--set rock=0.25 --server http/);
      await page.keyboard.press("Escape");

      await server.save("mine.lua", `${CODE}\n-- edited`);
      await page.getByRole("link", { name: "Use them again" }).click();
      await page.getByRole("button", { name: "Try those bounds" }).click();
      await page.getByRole("slider", { name: "rock" }).waitFor();
    });
  });
});
