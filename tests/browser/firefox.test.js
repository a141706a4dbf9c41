// Firefox, behind the TLS proxy and at a sub-path.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { button, launchFirefox, openPage, retype } from "../support/browser.js";
import { OPTIMISED, until } from "../support/program.js";
import { startBehindProxy } from "../support/proxy.js";

describe("Firefox behind the proxy", () => {
  it("plots, saves a run, edits a generator, tunes, draws a world and opens a map", async (test) => {
    const { server } = await startBehindProxy(test, "localhost", { program: OPTIMISED });
    const browser = await launchFirefox();
    test.after(() => browser.close());
    const page = await openPage(browser, { link: server.link }, "", { ignoreHTTPSErrors: true });
    const go = (view) => page.evaluate((hash) => (location.hash = hash), `#/${view}`);

    await page.getByText("10,000 samples · live preview").waitFor();
    await button(page, "Run and save").click();
    await page.getByText("500 samples · saved").waitFor();
    const csv = await page.getByRole("link", { name: "CSV" }).getAttribute("href");
    assert.match(csv, /^https:\/\/localhost:\d+\/rangefinder\/api\//);
    assert.equal(
      await page.evaluate(async (link) => (await (await fetch(link)).text()).trim().split("\n").length, csv),
      501,
    );
    await page.locator(".sample-card").first().click();
    await until(async () => (await page.locator(".zoomed canvas").boundingBox()).width > 400);
    await button(page, "Edit as a map").click();
    await page.locator('[data-revision="1"][aria-busy="false"]').waitFor();

    await go("edit?template=generator.lua");
    await retype(page, 'function generate() return { "#.", "##" } end');
    await button(page, "Save").click();
    await page.getByText("Expressive range of my-generator.lua").waitFor();
    await page.locator(".sample-card", { hasText: "0.75" }).first().waitFor();

    await go("steer?target.density=0.4");
    await page.getByRole("cell", { name: "reached" }).waitFor();
    await go("worlds?source=village&set.side=40&radius=24");
    await page.getByText("Preview · every place").waitFor();
    assert.deepEqual(page.problems, []);
  });
});
