import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, useBrowser } from "../support/browser.js";

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };

describe("Runs", () => {
  const { server, visit } = useBrowser();

  it("lists, names, reopens and deletes a run", () =>
    visit("runs", async (page) => {
      await page.getByText("No runs yet").waitFor();
      await server.run({
        kind: "era",
        source: "cave",
        samples: 777,
        set: { iterations: 2 },
        metrics: ["dead_ends", "symmetry"],
      });
      await page.getByRole("button", { name: "Rename ERA of cave" }).click();
      await page.getByLabel("The run's name").fill("<i>Rough</i> caves");
      await page.keyboard.press("Enter");
      await page.getByRole("link", { name: "<i>Rough</i> caves", exact: true }).waitFor();
      await assertAccessible(page);
      await page.getByRole("link", { name: "<i>Rough</i> caves", exact: true }).click();
      await page.getByText("777 samples · saved").waitFor();
      await page.locator(".sample-card canvas").first().waitFor();
      assert.equal(await page.getByRole("slider", { name: "iterations" }).inputValue(), "2");
      assert.equal(await page.getByLabel("x", { exact: true }).inputValue(), "dead_ends");
      await page.goBack();
      await page.getByRole("button", { name: /^Delete/ }).click();
      await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
      await page.getByText("No runs yet").waitFor();
    }));

  it("shows a long run's progress on a phone, and pauses, resumes and cancels it", () =>
    visit(
      "runs",
      async (page) => {
        await server.call("POST", "jobs", { kind: "rera", source: "cave", samples: 1e9 });
        await page.getByText(/of 1,000,000,000 · .* left/).waitFor();
        assert.equal(await page.evaluate(() => document.querySelector("main").scrollWidth), 375);
        await page.getByRole("button", { name: "Pause" }).tap();
        await page.getByText(/Paused at [\d,]+ samples/).waitFor();
        await page.getByRole("button", { name: "Resume" }).tap();
        await page.getByRole("button", { name: "Cancel" }).tap();
        await page.getByText(/Cancelled after [\d,]+ samples/).waitFor();
      },
      PHONE,
    ));

  it("asks a browser with no token for the link", () =>
    visit("", async (page) => {
      await page.context().clearCookies();
      await page.reload();
      await page.getByRole("button", { name: "I started this server" }).click();
      await page.getByLabel("Link or token").fill("wrong");
      await page.keyboard.press("Enter");
      await page.getByRole("alert").waitFor();
      await page.getByLabel("Link or token").fill(server.link);
      await page.keyboard.press("Enter");
      await page.getByText("Expressive range of cave").waitFor();
    }));
});
