// Stored runs over HTTP, and sliders in a real browser.
import { launchBrowser, openPage } from "../support/browser.js";
import { median, peakMegabytes, quantile, repeat, secondsOf, timeCommand, withServer } from "./timing.js";

const SAMPLES = 5e6;

async function timeStoredRuns(report, server) {
  const commandLine = (await timeCommand(["era", "cave", "--samples", SAMPLES, "--json"])).wall;
  const era = (seed) => secondsOf(() => server.run({ kind: "era", source: "cave", samples: SAMPLES, seed }));
  report("A stored run's rate", commandLine / median(await repeat(3, era)), "of the CLI's", { atLeast: 0.7 });
  report("The same 5 million samples from the cache", (await era(0)) * 1000, "ms");

  const { id } = await server.run({ kind: "rera", source: "cave", samples: 1e7 });
  for (const [x, y] of [
    ["density", "openness"],
    ["solid_chance", "connectedness"],
  ]) {
    const seconds = await repeat(3, () => secondsOf(() => server.call("POST", `jobs/${id}/plot`, { x, y, fit: true })));
    report(`Plotting 10 million rows by ${x} and ${y}`, median(seconds) * 1000, "ms", { atMost: 500 });
  }
  report("The daemon's peak memory after that", peakMegabytes(server.process.child.pid), "MB", { atMost: 300 });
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

async function timeSliders(report, server) {
  const browser = await launchBrowser();
  const page = await openPage(browser, server);
  await page.getByText("10,000 samples ·").waitFor();
  const times = await repeat(40, async (turn) => {
    await page.waitForTimeout(100);
    return page.evaluate(moveSlider, 0.36 + turn * 0.004);
  });
  report("From a slider's move to 10,000 samples drawn, median", median(times), "ms", {
    atMost: 50,
    beside: `9 in 10 within ${Math.round(quantile(times, 0.9))} ms`,
  });
  await browser.close();
}

export default async function (report) {
  await withServer({}, (server) => timeSliders(report, server));
  await withServer({}, (server) => timeStoredRuns(report, server));
}
