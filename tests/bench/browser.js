// In a real browser: from the address or the click to the drawn result, at a usual size and at ten times that.
import { statSync } from "node:fs";
import { button, downloadedBy, launchBrowser, openPage } from "../support/browser.js";
import { withoutAnnotations } from "../support/discovery.js";
import { LEVEL_READERS, looseLevels, WORLD_READERS } from "./inputs.js";
import { median, quantile, repeat, reportGrowth, secondsOf, withServer } from "./timing.js";

const sideOf = (usual, scale) => Math.round(usual * Math.sqrt(scale));
const caves = (scale) => `set.width=${sideOf(40, scale)}&set.height=${sideOf(40, scale)}`;
const village = (scale) => `source=village&radius=12&set.side=${sideOf(64, scale)}`;

const RANGE = [".bins path", ".sample-card .picture"];

/** Each gives a page's address for a scale, and then the selectors of what it draws. */
const PAGES = {
  era: [(scale) => `explore?${caves(scale)}`, ".statistics", ...RANGE],
  rera: [(scale) => `explore?kind=rera&${caves(scale)}`, ".statistics", ".overlay", ...RANGE],
  tune: [(scale) => `steer?target.density=0.3&effort=${1e4 * scale}`, ".tuned .picture"],
  smoothness: [(scale) => `steer?tab=smoothness&effort=${250 * scale}`, ".steer-card .plot svg"],
  codependence: [(scale) => `steer?tab=codependence&effort=${40 * scale}`, ".steer-card .plot svg"],
  sensitivity: [(scale) => `steer?tab=sensitivity&effort=${4000 * scale}`, ".steer-card .plot svg"],
  corner: [(scale) => `compare?samples=${5000 * scale}`, ...RANGE],
  multiples: [(scale) => `compare?view=multiples&source=launchpad&samples=${5000 * scale}`, ".bins path"],
  pca: [(scale) => `compare?view=pca&samples=${5000 * scale}`, ...RANGE],
  compare: [
    (scale) =>
      `compare?view=compare&samples=${1000 * scale}&with=[{"source":"dungeon","label":"dungeon","sampling":{}}]`,
    ".compare-card td",
    ".compare-card .plot svg",
  ],
  isovists: [(scale) => `worlds?kind=isovists&${village(scale)}`, ".loadings", ".bins path"],
  shift: [(scale) => `worlds?kind=shift&${village(scale)}`, ".top-places button"],
};

/** Ends when a frame has been painted that has all of these, and nothing that is busy. */
const drawn = (page, ...selectors) =>
  page.evaluate(async (selectors) => {
    const isDrawn = () =>
      selectors.every((each) => document.querySelector(each)) && !document.querySelector('[aria-busy="true"]');
    for (const deadline = Date.now() + 60_000; !isDrawn(); await new Promise(requestAnimationFrame))
      if (Date.now() > deadline) throw new Error(`${location.hash} did not draw ${selectors}`);
    await new Promise((resolve) => setTimeout(resolve));
  }, selectors);

const go = (page, view) => page.evaluate((view) => (location.hash = `#/${view}`), view);
const click = (locator) => locator.evaluate((element) => element.click());

/** It starts from another page, so that nothing is drawn already. */
async function secondsToDraw(page, view, ...selectors) {
  await go(page, "runs");
  await drawn(page, ".sheet");
  return secondsOf(() => go(page, view).then(() => drawn(page, ...selectors)));
}

/** Runs in the page: from the input event until the frame that shows all 10,000 samples has been painted. */
async function moveSlider(value) {
  const slider = document.querySelector('input[type="range"]');
  const bins = () => document.querySelector(".bins").innerHTML;
  const isWhole = () => document.querySelector(".explore-plot .heading span").textContent.startsWith("10,000 samples");
  const [before, began] = [bins(), performance.now()];
  slider.value = value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (bins() === before || !isWhole());
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - began;
}

async function timeLoading(report, page, server) {
  const load = async () => {
    await page.goto("about:blank");
    return secondsOf(() => page.goto(server.url, { waitUntil: "commit" }).then(() => drawn(page, ...RANGE)));
  };
  const bytes = await page.evaluate(() =>
    performance.getEntriesByType("resource").reduce((sum, each) => sum + each.transferSize, 0),
  );
  report("Fetched by a first visit", bytes / 1024, "KB");
  report("From opening the link to the cave's plot and gallery", median(await repeat(5, load)) * 1000, "ms");
  await drawn(page, ".statistics");
  const times = await repeat(40, async (turn) => {
    await page.waitForTimeout(100);
    return page.evaluate(moveSlider, 0.36 + turn * 0.004);
  });
  report("From a slider's move to 10,000 samples drawn, median", median(times), "ms", {
    atMost: 50,
    beside: `9 in 10 within ${Math.round(quantile(times, 0.9))} ms`,
  });
}

async function timePages(report, page) {
  for (const [kind, [viewAt, ...selectors]] of Object.entries(PAGES))
    await reportGrowth(report, kind, (scale) => secondsToDraw(page, viewAt(scale), ...selectors));
}

/** The analyses that wait for a click. The map editor's suggestions are timed by "colleague". */
async function timeClicks(report, page, server) {
  await server.save("unmarked.c", withoutAnnotations("cave.c"));
  const time = async (what, view, ready, action) => {
    await secondsToDraw(page, view, ready);
    report(what, 1000 * (await secondsOf(action)), "ms");
  };
  await time("discover", "discover?source=unmarked.c", ".discover .primary", () =>
    click(button(page, "Search")).then(() => drawn(page, ".discover article canvas")),
  );
  await time("export, of 1,000 levels", "compare", ".sample-card", () =>
    downloadedBy(page, () => click(button(page, "Save these levels"))),
  );
  await time("learn", "edit?template=rules.lp", ".live-level", () =>
    click(button(page, "Learn from levels")).then(() => drawn(page, "dialog .primary:enabled")),
  );
  await time("generate, of a world", "explore?source=village", ".sample-card canvas", () =>
    click(button(page, "Generate one")).then(() => drawn(page, "dialog canvas")),
  );
  await secondsToDraw(page, "compare", ".sample-card");
  for (const place of [0, 1, 2])
    await page
      .getByLabel(place < 2 ? /^Mark .* good$/ : /^Mark .* bad$/)
      .nth(place)
      .click();
  const fit = () =>
    click(page.getByLabel(/^Mark .* bad$/).nth(3)).then(() => button(page, "Use as a metric").waitFor());
  report("fit", 1000 * (await secondsOf(fit)), "ms");
}

/** Runs in the page: a new colour is a new rule, and the level shows it with its next strip. */
async function recolour(colour) {
  const input = document.querySelector('input[type="color"]');
  const began = performance.now();
  input.value = colour;
  input.dispatchEvent(new Event("change", { bubbles: true }));
  while (!document.querySelector(`.live-level rect[fill="${colour}"]`)) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - began;
}

async function timeRules(report, page) {
  for (const height of [10, 30]) {
    await secondsToDraw(page, `edit?source=platformer&set.height=${height}`, ".live-level");
    const times = await repeat(9, (turn) => page.evaluate(recolour, `#${height}aaf${turn}`));
    report(`From a changed rule to the next strip, ${height} tiles high`, median(times), "ms", { atMost: 300 });
  }
}

async function timeGenerators(report, page, server) {
  for (const { name } of (await server.call("GET", "sources")).bundled)
    report(
      `${name}, to its first points and pictures`,
      1000 * (await secondsToDraw(page, `explore?source=${name}`, ...RANGE)),
      "ms",
    );
  report(
    "The Library, with every thumbnail",
    1000 * (await secondsToDraw(page, "library", ".source-cards:has(li):not(:has(.thumbnail:empty))")),
    "ms",
  );
}

/** From choosing the files to their plot. */
async function secondsToImport(page, path) {
  await secondsToDraw(page, "library", ".source-card");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, statSync(path).isFile() ? "Import files" : "Import a folder").click(),
  ]);
  return secondsOf(async () => {
    await chooser.setFiles(path);
    await drawn(page, "dialog .primary:enabled");
    await click(button(page, "Import"));
    await drawn(page, ".bins");
  });
}

async function timeImports(report, page) {
  const times = await repeat(3, (turn) => secondsToImport(page, looseLevels(5000, turn)));
  report("5,000 loose text levels, from choosing them to their plot", median(times), "s", { atMost: 5 });
  for (const [what, pathAt] of Object.entries({ ...LEVEL_READERS, ...WORLD_READERS }))
    await reportGrowth(report, `${what}, from choosing it to its plot`, (scale) =>
      secondsToImport(page, pathAt(scale)),
    );
}

export default (report) =>
  withServer({}, async (server) => {
    const browser = await launchBrowser();
    const page = await openPage(browser, server);
    await drawn(page, ...RANGE);
    for (const time of [timeLoading, timePages, timeClicks, timeRules, timeGenerators, timeImports])
      await time(report, page, server);
    await browser.close();
  });
