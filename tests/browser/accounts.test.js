// Who a page belongs to, getting back in, and what a role is offered.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, button, openTab, retype, useBrowser } from "../support/browser.js";
import { invite, join, openClass, PASSWORD } from "../support/people.js";
import { until } from "../support/program.js";

const generator = (row) => `function generate() return { "${row}" } end`;

async function signIn(page, name, secret) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Password or code").fill(secret);
  await button(page, "Sign in").click();
}

describe("accounts", () => {
  const { server, visit, visitAs } = useBrowser();
  const logIn = async (login, password) =>
    (await server.request("POST", "log-in", { login, password }, { token: null })).status;
  const textOf = async (name, person) =>
    (await server.call("GET", `sources/${name}/files`, undefined, person)).files[0].text;
  const workspace = (name) => server.call("POST", "workspaces", { name });

  it("signs a tab out when someone else signs in beside it", async () => {
    const { invitation } = await openClass(server, "Shared computer");
    const [dan, eve] = [await join(server, invitation, "Dan"), await join(server, invitation, "Eve")];
    await server.save("mine.lua", generator("#."), dan);
    await server.save("mine.lua", generator(".#"), eve);
    await visitAs(dan, "#/edit?source=mine.lua", async (page) => {
      await retype(page, generator("##"));
      const other = await openTab(page.context(), { link: invitation.link, isSignedOut: true });
      await button(other, "I am someone else").click();
      await button(other, "I have joined before").click();
      await other.getByLabel("Your name").fill("Eve");
      await other.getByLabel("Your code").fill(eve.code);
      await button(other, "Come back").click();
      await other.getByText("Expressive range of cave").waitFor();
      await page.getByRole("heading", { name: "You are signed out" }).waitFor();
      assert.equal((await server.request("GET", "me", undefined, dan)).status, 401);
      const asDan = `sources/mine.lua?person=${dan.person}`;
      assert.equal((await server.request("PUT", asDan, { files: [{ name: "mine.lua", text: "" }] }, eve)).status, 401);
      assert.equal(await textOf("mine.lua", eve), generator(".#"));

      await signIn(page, "Dan", dan.code);
      await page.locator(".cm-content", { hasText: '"##"' }).waitFor();
      await other.getByRole("heading", { name: "You are signed out" }).waitFor();
    });
  });

  it("lets students back in by name and code, once their link is closed or from a session's", async () => {
    const [first, second] = [await openClass(server, "Morning"), await openClass(server, "Afternoon")];
    const ada = await join(server, first.invitation, "Ada");
    const namesake = await join(server, second.invitation, "Ada");
    await server.save("mine.lua", generator("#."), ada);
    await server.call("DELETE", `invitations/${first.invitation.id}?workspace=${first.id}`);
    await visitAs(null, `#join=${first.invitation.token}`, async (page) => {
      await page.getByLabel("Your name").fill(" ada");
      await page.getByLabel("Your code or password").fill(ada.code.toUpperCase());
      await assertAccessible(page);
      await button(page, "Come back").click();
      await page.getByRole("option", { name: "mine.lua" }).first().waitFor({ state: "attached" });
    });
    const view = { page: "explore", query: { source: "maze" } };
    const session = await server.call("POST", `sessions?workspace=${second.id}`, view);
    await visitAs(null, `?workspace=${second.id}&session=${session.id}`, async (page) => {
      await signIn(page, "Ada", namesake.code);
      await page.getByText("Expressive range of maze").waitFor();
    });
    assert.equal(await logIn("Ada", "2222-3333-4444"), 401);
  });

  it("resets the owner's password from the printed link, and changes a name alone", async () => {
    await server.call("PATCH", "me", { login: "Olive", password: "long since forgotten" });
    await visit("people", async (page) => {
      await page.getByLabel("Your name").fill("Olive");
      await page.getByLabel("New password", { exact: true }).fill(PASSWORD);
      await button(page, "Save").click();
      await page.getByText("Your other browsers are signed out").waitFor();
    });
    assert.equal(await logIn("Olive", PASSWORD), 200);
    const member = await join(server, await invite(server, "member"), "Mo");
    await visitAs(member, "#/people", async (page) => {
      await page.getByLabel("Your name").fill("Morgan");
      await page.getByLabel("Old password").fill(PASSWORD);
      await button(page, "Save").click();
      await page.getByRole("heading", { name: "Morgan" }).waitFor();
    });
    assert.equal(await logIn("Morgan", PASSWORD), 200);
  });

  it("gives a member a new password, but not from an admin who would gain by it", async () => {
    const [lab, elsewhere] = [await workspace("Lab"), await workspace("Elsewhere")];
    const pat = await join(server, await invite(server, "member", lab.id), "Pat");
    const admin = await join(server, await invite(server, "admin", lab.id), "Quinn");
    await visitAs(admin, "#/people", async (page) => {
      await page.getByLabel("New password for Pat").click();
      assert.equal(
        await logIn("Pat", await page.getByRole("textbox", { name: /new password for Pat/ }).inputValue()),
        200,
      );
    });
    assert.equal((await server.request("GET", "me", undefined, pat)).status, 401);
    const both = await join(server, await invite(server, "member", elsewhere.id), "Rae");
    await server.call("POST", "join", { token: (await invite(server, "member", lab.id)).token }, both);
    for (const id of [both.person, 1])
      assert.equal((await server.request("POST", `members/${id}/reset`, undefined, admin)).status, 403);
    assert.equal(await logIn("Rae", (await server.call("POST", "members/Rae/reset")).code), 200);
  });

  it("removes a member for good, keeps their result links, and tells their open page", async () => {
    const studio = await workspace("Studio");
    const invitation = await invite(server, "member", studio.id);
    const sam = await join(server, invitation, "Sam");
    const run = await server.run({ kind: "era", source: "cave" }, sam);
    const reader = await server.call("POST", `jobs/${run.id}/links`, undefined, sam);
    await visitAs(sam, "#/explore", (own) =>
      visit("", async (page) => {
        await page.goto(`${server.url}?workspace=${studio.id}#/people`);
        await page.getByLabel("The role of Sam").selectOption("viewer");
        await button(page, "Change the role").click();
        await button(own, "Run and save").waitFor({ state: "detached" });
        await page.getByLabel("Remove Sam").click();
        await page.getByText(/Open join links are closed/).waitFor();
        await button(page, "Remove").click();
        await own.getByText("You are not in this workspace").waitFor();
      }),
    );
    assert.equal((await server.call("GET", `jobs/${run.id}`, undefined, reader)).id, run.id);
    await assert.rejects(join(server, invitation, "Samuel"), /not valid/);
  });

  it("keeps the class table up to date, and removes a student whose workspace was renamed", async () => {
    const { id, invitation } = await openClass(server, "Period 4");
    const tia = await join(server, invitation, "Tia");
    await server.call("PATCH", `workspace?workspace=${tia.workspace}`, { name: "Group 2" });
    await visit("", async (page) => {
      await page.goto(`${server.url}?workspace=${id}#/people`);
      const cells = page.getByRole("row", { name: /Tia/ }).getByRole("cell");
      await cells.nth(1).getByText("0").waitFor();
      await server.save("mine.lua", generator("#."), tia);
      await cells.nth(1).getByText("1").waitFor();
      await page.getByLabel("Remove Tia").click();
      await button(page, "Remove").click();
      await until(async () => (await server.request("GET", "me", undefined, tia)).status === 401);
    });
  });

  it("offers a viewer nothing that would be refused", async () => {
    const viewer = await join(server, await invite(server, "viewer"), "Val");
    await server.save("shown.lua", generator("#."));
    await server.run({ kind: "era", source: "cave" });
    const map = await server.call("POST", "maps", {});
    const VIEWS = {
      "explore?source=shown.lua": "live preview",
      "steer?tab=sensitivity": "is left to the seed",
      compare: "Most telling pairs",
      library: "shown.lua",
      runs: "ERA of cave",
      map: "Untitled map",
      [`map?id=${map.id}`]: "you can only watch",
      "edit?source=shown.lua": "you can only read it",
    };
    await visitAs(viewer, "#/library", async (page) => {
      for (const [view, text] of Object.entries(VIEWS)) {
        await page.goto(`${server.url}#/${view}`);
        await page.getByRole("main").getByText(text).first().waitFor();
        const name =
          /^(Run and save|Pin$|Save$|Save these|New|Import|Connect|Delete|Rename|Share ERA|Open a file|Take the pen)/;
        assert.deepEqual(await page.getByRole("button", { name }).allInnerTexts(), [], view);
      }
    });
  });

  it("makes one thing of a double click", () =>
    visit("explore?set.iterations=2", async (page) => {
      const count = async (path, member) => (await server.call("GET", path))[member].length;
      const before = [await count("jobs", "jobs"), await count("me", "workspaces")];
      await button(page, "Run and save").dblclick();
      await page.getByText("500 samples · saved").waitFor();
      await page.locator(".sample-card").first().click();
      await button(page, "Keep").dblclick();
      await button(page, "Kept").waitFor();
      await page.goto(`${server.url}#/people`);
      await page.keyboard.press("Escape");
      await button(page, "New workspace").click();
      await page.getByRole("dialog").getByLabel("Name").fill("Twice");
      await button(page, "Create").evaluate((create) => [create.click(), create.click()]);
      await page.getByRole("heading", { name: "Twice" }).waitFor();
      const after = [await count("jobs", "jobs"), await count("me", "workspaces"), await count("kept", "kept")];
      assert.deepEqual(after, [before[0] + 1, before[1] + 1, 1]);
    }));
});

describe("a shared session", () => {
  const { server, visit, visitAs } = useBrowser();
  async function lesson(name, view) {
    const { id, invitation } = await openClass(server, name);
    const save = (file, text) =>
      server.call("PUT", `sources/${file}?workspace=${id}`, { files: [{ name: file, text }] });
    const student = await join(server, invitation, "Una");
    const session = await server.call("POST", `sessions?workspace=${id}`, await view({ id, save, student }));
    const move = (next) => server.call("PUT", `sessions/${session.id}`, next);
    return { student, session, move, save, link: `?workspace=${id}&session=${session.id}` };
  }

  it("is left as it is by a visit to People", async () => {
    const { link, session } = await lesson("One", () => ({ page: "explore", query: { source: "maze" } }));
    await visit("", async (page) => {
      await page.goto(server.url + link);
      await page.getByText("Expressive range of maze").waitFor();
      await page.getByRole("link", { name: "People" }).click();
      await page.getByRole("link", { name: "Explore" }).click();
      await page.getByText("Expressive range of maze").waitFor();
      assert.equal((await server.call("GET", `sessions/${session.id}`)).view.query.source, "maze");
    });
  });

  it("is still followed by someone who has typed", async () => {
    const { link, student, move, save } = await lesson("Two", () => ({ page: "explore", query: {} }));
    await save("shown.lua", generator("#."));
    await visitAs(student, link, async (page) => {
      const field = page.getByRole("textbox", { name: "iterations" });
      await field.fill("7");
      await move({ page: "explore", query: { "set.iterations": "2" } });
      await until(async () => (await field.inputValue()) === "2");
      await move({ page: "edit", query: { source: "shown.lua" } });
      await page.locator(".cm-content").click();
      await page.keyboard.type("typed");
      await save("shown.lua", generator("##"));
      await until(async () => (await page.locator(".cm-content").innerText()) === generator("##"));
    });
  });

  it("is copied with every source that it compares, and with its map", async () => {
    const { link, student, move, session } = await lesson("Three", async ({ save, student }) => {
      await save("first.lua", generator("#..."));
      await save("second.lua", generator("###."));
      await server.save("second.lua", generator("#..."), student);
      const others = JSON.stringify([{ source: "second.lua", label: "second.lua" }]);
      return { page: "compare", query: { source: "first.lua", view: "compare", with: others, samples: "50" } };
    });
    await visitAs(student, link, async (page) => {
      await button(page, "Make my copy").click();
      await page.waitForURL(/copy-2-second/);
      await page.getByRole("cell", { name: "different" }).waitFor();
    });
    const map = await server.call("POST", `maps?workspace=${session.workspace}`, { name: "The crypt" });
    await move({ page: "map", query: { id: map.id } });
    await visitAs(student, link, async (page) => {
      await page.getByText("you can only watch").waitFor();
      await button(page, "Make my copy").click();
      await page.waitForURL((address) => !address.search.includes("session"));
      await until(() => page.getByRole("textbox", { name: "Name" }).isEnabled());
      assert.deepEqual(
        (await server.call("GET", "maps", undefined, student)).maps.map(({ name }) => name),
        ["The crypt"],
      );
    });
  });
});
