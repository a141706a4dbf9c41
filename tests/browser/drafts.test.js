// Nobody's text is lost, or covered by another.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, button, openTab, retype, useBrowser } from "../support/browser.js";
import { join, openClass } from "../support/people.js";
import { until } from "../support/program.js";

const generator = (row) => `function generate() return { "${row}" } end`;
const shows = (page, text) =>
  until(async () => (await page.locator(".code-side > .code-editor .cm-content").innerText()) === text);

describe("unsaved and saved text", () => {
  const { server, visit, visitAs } = useBrowser();
  const filesOf = (name, person) => server.call("GET", `sources/${name}/files`, undefined, person);
  const isSavedAs = (name, text) => until(async () => (await filesOf(name)).files[0].text === text);

  it("is never covered by a hand-out", async () => {
    const { id, invitation } = await openClass(server, "Period 1");
    const ada = await join(server, invitation, "Ada");
    const handOut = async (row) => {
      await server.call("PUT", `sources/walk.lua?workspace=${id}`, {
        files: [{ name: "walk.lua", text: generator(row) }],
      });
      await server.call("POST", `sources/walk.lua/hand-out?workspace=${id}`);
    };
    await server.save("walk.lua", generator("."), ada);
    await handOut("#");
    await visitAs(ada, "#/edit?source=teacher-walk.lua", async (page) => {
      await retype(page, generator(".."));
      await button(page, "Save").click();
      await page.getByRole("option", { name: /Version 2/ }).waitFor({ state: "attached" });
      await handOut("##");
      await handOut("###");
    });
    const names = ["walk.lua", "teacher-walk.lua", "teacher-2-walk.lua"];
    const texts = await Promise.all(names.map(async (name) => (await filesOf(name, ada)).files[0].text));
    assert.deepEqual(texts, [".", "..", "###"].map(generator));
  });

  it("is not saved over what another window saved, and both texts are offered", async () => {
    await server.save("both.lua", generator("."));
    await visit("edit?source=both.lua", async (page) => {
      const other = await openTab(page.context(), server, "edit?source=both.lua");
      await retype(other, generator("##"));
      await page.bringToFront();
      await retype(page, generator("#."));
      await page.keyboard.press("Control+s");
      await isSavedAs("both.lua", generator("#."));
      await other.bringToFront();
      await other.getByText(/Version 2 was saved elsewhere/).waitFor();
      await shows(other, generator("##"));
      await button(other, "Save").click();
      await other.getByText(/Compare the two first/).waitFor();
      await button(other, "Compare the two").click();
      await other.getByRole("region", { name: "Saved both.lua" }).getByText('"#."').waitFor();
      await other.getByRole("region", { name: "Your both.lua" }).getByText('"##"').waitFor();
      await assertAccessible(other);
      await button(other, "Go on with mine").click();
      await button(other, "Save").click();
      await isSavedAs("both.lua", generator("##"));
      await shows(page, generator("##"));
    });
    const { versions } = await filesOf("both.lua");
    const late = { files: [{ name: "both.lua", text: "" }], based_on: versions[1].hash };
    assert.equal((await server.request("PUT", "sources/both.lua", late)).status, 409);
    assert.equal((await filesOf("both.lua")).version, 3);
  });

  it("is not covered by changes that were abandoned, though they are still offered", async () => {
    await server.save("old.lua", generator("."));
    await server.save("old.lua", generator(".."));
    await visit("edit?source=old.lua", async (page) => {
      await retype(page, generator("abandoned"));
      await page.getByLabel("Version").selectOption("1");
      await shows(page, generator("."));
      await button(page, "Save as the newest").click();
      await page.getByText("You left unsaved changes").waitFor();
      await shows(page, generator("."));
      await button(page, "Compare the two").click();
      await button(page, "Go on with mine").click();
      await shows(page, generator("abandoned"));

      await page.getByRole("link", { name: "Library" }).click();
      await server.call("DELETE", "sources/old.lua");
      await page.goto(`${server.url}#/edit?template=generator.lua`);
      await retype(page, generator("#."));
      for (const [name, refusal] of [
        [" ", "Give it a name first."],
        ["a/b", "A name cannot have a slash in it."],
      ]) {
        await page.getByLabel("Name").fill(name);
        await button(page, "Save").click();
        await page.getByText(refusal).waitFor();
      }
      await page.getByLabel("Name").fill("old");
      await button(page, "Save").click();
      await page.getByText("You left unsaved changes").waitFor();
      await shows(page, generator("#."));
    });
  });

  it("is kept for each window, when another saves", async () => {
    await server.save("tabs.lua", generator("."));
    await visit("edit?source=tabs.lua", async (page) => {
      const other = await openTab(page.context(), server, "edit?source=tabs.lua");
      await retype(other, generator("closed"));
      await page.bringToFront();
      await retype(page, generator("#."));
      await other.close();
      await button(page, "Save").click();
      await isSavedAs("tabs.lua", generator("#."));
      await page.reload();
      await button(page, "Compare the two").click();
      await button(page, "Go on with mine").click();
      await shows(page, generator("closed"));
    });
  });

  it("can be found and saved after its source is deleted", async () => {
    await server.save("gone.lua", generator("."));
    await visit("edit?source=gone.lua", async (page) => {
      await retype(page, generator("#.#"));
      await server.call("DELETE", "sources/gone.lua");
      await page.getByText("can no longer be opened").waitFor();
      await page.getByRole("link", { name: "Library" }).click();
      await page.reload();
      await page.getByRole("link", { name: "your unsaved changes" }).click();
      await shows(page, generator("#.#"));
      await button(page, "Save").click();
      await page.getByRole("option", { name: /Version 1/ }).waitFor({ state: "attached" });
      await isSavedAs("my-gone.lua", generator("#.#"));
      await page.getByRole("link", { name: "Library" }).click();
      await page.getByRole("link", { name: "my-gone.lua", exact: true }).waitFor();
      assert.equal(await page.getByText("has been deleted").count(), 0);
    });
  });

  it("is saved with the number that is being typed, and not with a wrong one", () =>
    visit("edit?template=rules.lp&tab=limits", async (page) => {
      await page.getByLabel("At most: rock").fill("3 or so!");
      await page.keyboard.press("Control+s");
      await page.getByText(/must be a whole number/).waitFor();
      assert.equal((await server.request("GET", "sources/my-rules.lp/files")).status, 400);
      await page.getByLabel("At most: rock").fill("3");
      await page.keyboard.press("Control+s");
      await page.getByRole("heading", { name: "my-rules.lp" }).waitFor();
      await until(async () => (await server.request("GET", "sources/my-rules.lp/files")).status === 200);
      assert.match((await filesOf("my-rules.lp")).files[0].text, /at_most\(rock,3\)/);
    }));
});
