// A real browser, signed in to a real daemon. A page that logs an error fails its test.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";
import { OPTIMISED } from "./program.js";
import { useServer } from "./server.js";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export function launchBrowser(args = []) {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: [...QUIET, ...args] });
}

/** The system's own Firefox, driven over WebDriver BiDi. */
export function launchFirefox() {
  return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr") });
}

/** A page at #/`view`. `page.problems` collects its errors. `options` are Playwright's, such as colorScheme. */
export async function openPage(browser, server, view = "", options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  return openTab(context, server, view);
}

/** Another tab of the same browser. With `server.cookie`, it is whoever holds that. */
export async function openTab(context, server, view = "") {
  const page = await context.newPage();
  if (server.cookie) await context.addCookies([server.cookie]);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.stack));
  page.on("requestfinished", async (request) => {
    if (!server.check || !process.env.NODE_TEST_CONTEXT) return;
    const path = request.url().split("/api/")[1];
    // A body is gone once its page has closed or moved on, and a file is not JSON.
    const reply =
      path &&
      (await request
        .response()
        .then((response) => response.ok() && response.json())
        .catch(() => null));
    try {
      if (reply) server.check(request.method(), path, reply);
    } catch (error) {
      page.problems.push(error.message);
    }
  });
  page.on("websocket", (socket) => {
    if (!server.checkFrames || !process.env.NODE_TEST_CONTEXT) return;
    const { sent, received } = server.checkFrames();
    socket.on("framesent", ({ payload }) => sent(JSON.parse(payload)));
    socket.on("framereceived", ({ payload }) => {
      try {
        received(JSON.parse(payload));
      } catch (error) {
        page.problems.push(error.message);
      }
    });
  });
  // The browser logs every refused request, and tests cause those on purpose.
  page.on(
    "console",
    (line) =>
      line.type() === "error" &&
      !/Failed to load resource|WebSocket connection/.test(line.text()) &&
      page.problems.push(line.text()),
  );
  await page.goto(server.link);
  if (!server.isSignedOut) await page.getByRole("navigation").waitFor();
  if (view) await page.goto(`${server.url}#/${view}`);
  return page;
}

/** One server and one browser for all the tests in a `describe`. `visit` gives a test a page, and checks it afterwards. */
export function useBrowser(serverOptions) {
  const server = useServer({ program: OPTIMISED, ...serverOptions });
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());
  const visitOn = async (as, view, use, options) => {
    const page = await openPage(browser, as, view, options);
    try {
      await use(page);
      assert.deepEqual(page.problems, []);
    } finally {
      await page.context().close();
    }
  };
  const visit = (...rest) => visitOn(server, ...rest);
  /** As someone who has joined, or with null as a stranger. `rest` follows the server's address, as "#/runs" does. */
  const visitAs = (person, rest, use, options) => {
    const cookie = person && { ...person.cookie, url: server.url };
    return visitOn({ ...server, link: server.url + rest, cookie, isSignedOut: !person }, "", use, options);
  };
  return { server, visit, visitAs };
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Replaces all that is in the code editor. */
export async function retype(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** Where a pair of values lies on the screen, on a plot whose axes both run from 0 to 1. */
export async function placeOf(page, x, y) {
  const lines = page.locator(".plot:has(.pointer-area)").first().locator(".grid-line");
  await lines.first().waitFor({ state: "attached" });
  const boxes = await lines.evaluateAll((all) => all.map((line) => line.getBoundingClientRect().toJSON()));
  const across = boxes.filter(({ width }) => width < 2).map(({ left }) => left);
  const up = boxes.filter(({ height }) => height < 2).map(({ top }) => top);
  const along = (ticks, share) => ticks[0] + share * (ticks.at(-1) - ticks[0]);
  return [along(across, x), along(up, y)];
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  // What says that a page is loading fades in, and so has no one contrast.
  const { violations } = await page.evaluate('axe.run({ exclude: [".loading"] })');
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}

/** Does what starts a download, and gives the file's bytes. */
export async function downloadedBy(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  const parts = [];
  for await (const part of await download.createReadStream()) parts.push(part);
  return Buffer.concat(parts);
}

/** Presses a copy button, and gives what a paste then brings. */
export async function copiedBy(page, button) {
  await button.waitFor();
  await page.evaluate(() =>
    document.addEventListener("paste", (event) => (window.pasted = event.clipboardData.getData("text")), {
      once: true,
    }),
  );
  await button.click();
  await page.keyboard.press("Control+v");
  return page.evaluate(() => window.pasted);
}
