// A lesson, over plain HTTP and under a name that is not localhost, where browsers switch some of their APIs off.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { assertAccessible, copiedBy, downloadedBy, launchBrowser, openPage } from "../support/browser.js";
import { freePort } from "../support/ports.js";
import { OPTIMISED, parseCsv, until } from "../support/program.js";
import { Server } from "../support/server.js";

describe("a classroom", () => {
  let server, browser, teacher;
  const pages = [];
  before(async () => {
    const port = await freePort();
    server = await new Server({
      program: OPTIMISED,
      port,
      words: ["--public-url", `http://classroom.test:${port}`],
    }).start();
    browser = await launchBrowser(["--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server"]);
    teacher = await openPage(browser, server, "people");
    pages.push(teacher);
  });
  after(async () => {
    await browser.close();
    await server.stop();
    assert.deepEqual(
      pages.flatMap(({ problems }) => problems),
      [],
    );
  });

  async function freshComputer(link) {
    const page = await openPage(browser, { link, isSignedOut: true });
    pages.push(page);
    return page;
  }

  it("is warned at signing in that the connection is not encrypted, unless it is to this machine", async () => {
    const warningsAt = async (link) => {
      const page = await freshComputer(link);
      await page.getByLabel("Password or code").waitFor();
      return page.getByText("This connection is not encrypted").count();
    };
    assert.equal(await warningsAt(server.url), 1);
    assert.equal(await warningsAt(server.url.replace("classroom.test", "localhost")), 0);
  });

  it("goes from a join link to a followed session, a copy, and a wiped computer", async () => {
    assert.equal(await teacher.evaluate(() => isSecureContext), false);
    await teacher.getByRole("button", { name: "New class" }).click();
    await teacher.getByRole("dialog").getByLabel("Name").fill("Period 3");
    await teacher.getByRole("button", { name: "Create" }).click();
    await teacher.getByRole("heading", { name: "Period 3" }).waitFor();
    await teacher.getByRole("button", { name: "Make a join link" }).click();
    const joinLink = await copiedBy(teacher, teacher.getByRole("button", { name: "Copy" }));
    await teacher.keyboard.press("Escape");

    const ada = await freshComputer(joinLink);
    await ada.getByLabel("Your name").fill("Ada");
    await assertAccessible(ada);
    await ada.getByRole("button", { name: "Join the class" }).click();
    const code = await ada.locator(".student-code").textContent();
    await ada.getByRole("button", { name: "I have written it down" }).click();
    await ada.getByText("Expressive range of cave").waitFor();
    await teacher.getByRole("button", { name: "See work of Ada" }).waitFor();
    await assertAccessible(teacher);

    await teacher.getByRole("link", { name: "Explore" }).click();
    await teacher.getByRole("button", { name: "Start a shared session" }).click();
    await ada.goto(await copiedBy(teacher, teacher.getByRole("button", { name: "Copy link" })));
    await teacher.getByLabel("Shared session").getByText("Ada").waitFor();
    const iterations = (page) => page.getByRole("slider", { name: "iterations" });
    await iterations(teacher).fill("2");
    await until(async () => (await iterations(ada).inputValue()) === "2");
    await iterations(ada).fill("7");
    await ada.getByText("You are following").waitFor();
    await until(async () => (await iterations(ada).inputValue()) === "2");
    await assertAccessible(ada);

    await ada.getByRole("button", { name: "Make my copy" }).click();
    await ada.waitForURL((url) => !url.search.includes("session"));
    await ada.getByRole("button", { name: "Run and save" }).click();
    await ada.getByText("500 samples · saved").waitFor();
    const rows = parseCsv(String(await downloadedBy(ada, () => ada.getByRole("link", { name: "CSV" }).click())));
    assert.deepEqual([rows.length, rows[0].iterations], [500, "2"]);

    const wiped = await freshComputer(joinLink);
    await wiped.getByRole("button", { name: "I have joined before" }).click();
    await wiped.getByLabel("Your name").fill("ada");
    await wiped.getByLabel("Your code").fill(code);
    await wiped.getByRole("button", { name: "Come back" }).click();
    await wiped.getByRole("link", { name: "Runs" }).click();
    await wiped.getByRole("button", { name: "Share ERA of cave" }).click();
    await wiped.getByRole("button", { name: "Make a read-only link" }).click();

    const parent = await freshComputer(await wiped.getByLabel("The read-only link").inputValue());
    await parent.locator(".bins path").first().waitFor();
    await parent.locator(".sample-card canvas").first().waitFor();
    await assertAccessible(parent);
    await parent.locator(".sample-card").first().click();
    assert.deepEqual(await parent.locator(".sample-actions button").allInnerTexts(), ["Copy command"]);
    await parent.keyboard.press("Escape");
    assert.deepEqual(
      parseCsv(String(await downloadedBy(parent, () => parent.getByRole("button", { name: "CSV" }).click()))),
      rows,
    );
  });

  it("lets a colleague join with a password and move the same sliders", async () => {
    await teacher.goto(`${server.url}?workspace=1#/people`);
    await teacher.getByRole("button", { name: "Make a join link" }).click();
    const colleague = await freshComputer(await teacher.getByRole("textbox", { name: "The join link" }).inputValue());
    await colleague.getByLabel("Your name").fill("Grace");
    await colleague.getByLabel("Choose a password").fill("a long enough password");
    await colleague.getByRole("button", { name: "Join", exact: true }).click();
    await colleague.getByRole("button", { name: "Start a shared session" }).click();
    await colleague.getByLabel("Shared session").getByText("Grace").waitFor();
    await teacher.goto(colleague.url());
    await colleague.getByLabel("Shared session").getByText("Owner").waitFor();
    await teacher.getByRole("button", { name: "All settings" }).click();
    await colleague.getByText("Randomised range of cave").waitFor();
    await colleague.getByLabel("x", { exact: true }).selectOption("symmetry");
    await teacher.locator(".axis-label").getByText("symmetry").waitFor();
  });
});
