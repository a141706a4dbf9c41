// A result is shown only beside the question that made it, and that question can be taken elsewhere whole.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { button, copiedBy, downloadedBy, placeOf, useBrowser } from "../support/browser.js";
import { folderOf, OPTIMISED, run, until } from "../support/program.js";
import { TOKEN } from "../support/server.js";

const staged = (side = 12) => `local chance, rounds, spare = 0.4, 2, 3
rf.tunable("chance", 0.1, 0.7)
rf.tunable("rounds", 0, 5)
rf.stages("rooms")
function generate()
  local grid = rf.grid(${side}, ${side}):scatter(chance)
  rf.stage("rooms", grid)
  for _ = 1, rounds do grid = grid:scatter(0.1) end
  return grid
end`;
const METRICS = 'rf.metric("one", function() return 1 end)';
const slider = (page, name) => page.getByRole("slider", { name });

async function pasted(command) {
  const words = ["-c", `${command.replace(/^rangefinder/, OPTIMISED)} --json`];
  const { stdout, stderr, status } = await run(words, {
    program: "bash",
    env: { RANGEFINDER_TOKEN: TOKEN },
    cwd: folderOf(),
  });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

describe("a view", () => {
  const { server, visit } = useBrowser();
  const newestRuns = async () => (await server.call("GET", "jobs")).jobs;
  const openNewest = async (page) => {
    await page.getByRole("link", { name: "Runs" }).click();
    await page.locator(".run .title").first().click();
  };

  it("is kept with a run, which then repeats the same experiment", async () => {
    await server.save("staged.lua", staged());
    await server.save("one.lua", METRICS);
    const view =
      "source=staged.lua&read.stage=rooms&read.with=one.lua&kind=rera&held=rounds&set.rounds=4&x=chance&y=one&shape=square";
    await visit(`explore?${view}`, async (page) => {
      await page.getByLabel("Samples", { exact: true }).and(page.getByRole("textbox")).fill("300");
      await button(page, "Run and save").click();
      await page.getByText("300 samples · saved").waitFor();
      await server.save("staged.lua", staged(20));
      await page.getByText("This run is of version 1").waitFor();
      await page.getByRole("link", { name: "Runs" }).click();
      await page.getByText(/stage rooms, with one.lua v1/).waitFor();
      await openNewest(page);
      await page.getByText("300 samples · saved").waitFor();
      const values = ["Stage", "Added metrics", /^x/, /^y/].map((name) =>
        page.getByRole("combobox", { name }).inputValue(),
      );
      assert.deepEqual(await Promise.all(values), ["rooms", "one.lua", "chance", "one"]);
      assert.equal(await page.getByLabel("Hold rounds at its slider").getAttribute("aria-pressed"), "true");
      await button(page, "Run and save").click();
      const [again, first] = await until(async () => (await newestRuns()).length === 2 && newestRuns());
      assert.deepEqual([again.options, again.sources], [first.options, first.sources]);

      const { link } = await server.call("POST", `jobs/${again.id}/links`);
      await page.getByRole("combobox", { name: "Stage" }).selectOption("");
      await page.getByText("live preview").waitFor();
      assert.equal(await page.getByRole("combobox", { name: "Stage" }).inputValue(), "");
      await page.goto(link);
      await page.getByText(/stage rooms/).waitFor();
    });
  });

  it("is worked out for a run from the command line", async () => {
    await server.run({ kind: "rera", source: "staged.lua", stage: "rooms", set: { rounds: 1 }, samples: 200 });
    await visit("runs", async (page) => {
      await openNewest(page);
      await page.getByText("200 samples · saved").waitFor();
      assert.equal(await page.getByRole("combobox", { name: "Stage" }).inputValue(), "rooms");
      await slider(page, "chance").fill("0.6");
      await page.getByText("200 samples · saved").waitFor();
      await slider(page, "rounds").fill("3");
      await page.getByText("live preview").waitFor();
    });
  });

  it("leaves a saved tuning when a held slider moves, and Apply leaves that slider", () =>
    visit("steer?source=staged.lua&held=rounds&target.density=0.5", async (page) => {
      await button(page, "Run and save").click();
      await page.getByText("· saved").waitFor();
      const saved = page.url();
      await slider(page, "rounds").fill("4");
      await page.getByText("· live preview").waitFor();
      await page.goto(`${await until(() => (saved.includes("run=") ? saved : undefined))}&set.rounds=5`);
      await page.getByText("This run had rounds 2, unlike the sliders.").waitFor();
      await button(page, "Apply").click();
      await until(async () => (await slider(page, "chance").inputValue()) !== "0.4");
      assert.equal(await slider(page, "rounds").inputValue(), "5");
    }));

  it("starts nothing while a field holds what it refused", () =>
    visit("explore", async (page) => {
      const before = (await newestRuns()).length;
      const field = page.getByRole("textbox", { name: "Samples" });
      await field.fill("50M");
      await button(page, "Run and save").click();
      await page.getByText(/Samples must be a whole number/).waitFor();
      assert.equal(await field.inputValue(), "50M");
      await field.fill("50");
      await button(page, "Run and save").click();
      await page.getByText("50 samples · saved").waitFor();
      assert.equal((await newestRuns()).length, before + 1);
    }));

  it("pauses and resumes in Explore, and its count never falls", () =>
    visit("explore?samples=1000000000&set.width=200", async (page) => {
      await button(page, "Run and save").click();
      await page.getByText(/a second/).waitFor();
      await page.getByLabel("Pause").click();
      await button(page, "Resume").waitFor();
      const [{ id, done }] = await newestRuns();
      const client = await server.connect();
      client.send({ watch: id });
      await button(page, "Resume").click();
      await until(() => client.frames.some((frame) => frame.done > done));
      await button(page, "Cancel").click();
      assert.ok(done > 0 && client.frames.every((frame) => frame.done >= done));
      client.close();
    }));

  it("keeps solid tiles to their own source, and with it", async () => {
    const levelsOf = (wall) => ({
      files: Array.from({ length: 30 }, (_, n) => ({
        name: `${n}.txt`,
        text: `${wall.repeat(2 + (n % 5))}${".".repeat(6 - (n % 5))}\n~.......\n`,
      })),
    });
    await server.call("PUT", "sources/ours", { ...levelsOf("T"), options: { solid: "~" } });
    await server.call("PUT", "sources/theirs", { ...levelsOf("W"), options: { solid: "W~" } });
    const others = encodeURIComponent('[{"source":"theirs","label":"theirs"}]');
    await visit(`compare?source=ours&view=compare&with=${others}&metrics=["density"]`, async (page) => {
      await page.getByRole("cell", { name: "different" }).waitFor();
      await page.getByLabel("T is solid").click();
      await page.getByRole("cell", { name: "not told apart" }).waitFor();
      await page.getByRole("link", { name: "Library" }).click();
      await page.getByRole("link", { name: "ours", exact: true }).click();
      await page.getByLabel("T is solid").and(page.locator('[aria-pressed="true"]')).waitFor();
    });
  });

  it("compares levels with a table that has only some of their metrics, and filters text by name", async () => {
    const files = Array.from({ length: 20 }, (_, n) => ({
      name: `${n}.txt`,
      text: `------\n------\nXX${n % 2 ? "-" : "X"}XXX\n`,
    }));
    await server.call("PUT", "sources/plains", { files });
    const rows = Array.from({ length: 20 }, (_, n) => `${n / 40},${n / 30},${["hill", "cave", "sky"][n % 3]}`);
    await server.save("table.csv", `Density,leniency,style\n${rows.join("\n")}\n`);
    await visit("compare?source=plains&view=compare", async (page) => {
      await page.getByLabel("Compare with").selectOption("table.csv");
      await page.getByRole("cell", { name: /different|not told apart/ }).waitFor();
      await page.goto(`${server.url}#/compare?source=table.csv`);
      await page.getByLabel("Add a filter").selectOption("style");
      await page.locator(".filter").getByLabel("style", { exact: true }).selectOption("sky");
      await page.getByRole("heading", { name: "6 samples" }).waitFor();
      await page.locator(".findings .sample-card").first().waitFor();
      const isInside = (cards) =>
        cards.every(
          (card) => card.getBoundingClientRect().right <= card.closest(".stack").getBoundingClientRect().right + 1,
        );
      assert.ok(await page.locator(".findings .sample-card").evaluateAll(isInside));
    });
  });

  it("draws a saved Worlds run on the terrain that it measured", async () => {
    const { files } = await server.call("GET", "sources/village/files");
    await server.save("town.c", files[0].text);
    await visit("worlds?source=town.c&set.side=40&radius=16", async (page) => {
      await button(page, "Run and save").click();
      await page.getByText("Saved · every place").waitFor();
      const asked = [];
      page.on("request", (request) => request.url().includes("/map?") && asked.push(decodeURIComponent(request.url())));
      await server.save("town.c", `${files[0].text}\n/* edited */`);
      await page.getByText("This run is of version 1").waitFor();
      await page.locator(".world-figure image").waitFor();
      assert.ok(asked.length > 0 && asked.every((url) => url.includes("sources/run:")), String(asked));
    });
  });

  it("leads from an old version to that version", () =>
    visit("explore?source=staged.lua@1&read.stage=rooms", async (page) => {
      await page.locator(".sample-card").first().click();
      assert.equal((await pasted(await copiedBy(page, button(page, "Copy command")))).rows.length, 12);
      await page.keyboard.press("Escape");
      await page.getByRole("link", { name: "Find parameters" }).click();
      await button(page, "Search").click();
      await button(page, "Search again").waitFor();
      assert.equal((await newestRuns())[0].sources[0].version, 1);
      await page.getByRole("link", { name: "Go to version 2" }).click();
      await button(page, "Search").waitFor();
    }));

  it("does not draw a tuning on another version's plot, and leads back to its own", async () => {
    await server.save("moved.lua", staged());
    await visit("steer?source=moved.lua&target.density=0.5", async (page) => {
      await button(page, "Run and save").click();
      await page.getByText("· saved").waitFor();
      await page.getByText("the tuned settings").waitFor();
      await server.save("moved.lua", staged(20));
      await page.getByText("This run is of version 1").waitFor();
      await page.getByText("the tuned settings").waitFor({ state: "detached" });
      assert.equal(await button(page, "Apply").count(), 0);
      await button(page, "Go back to the run").click();
      await button(page, "Apply").waitFor();
      await page.getByText("the tuned settings").waitFor();
    });
  });

  it("is linked from a report at the versions that it showed", async () => {
    const others = encodeURIComponent('[{"source":"staged.lua","label":"other"}]');
    await visit(`compare?source=moved.lua&read.with=one.lua&view=compare&with=${others}`, async (page) => {
      await page.getByRole("cell", { name: /different|not told apart/ }).waitFor();
      await page.locator('.compare-card[aria-busy="false"]').waitFor();
      const report = String(await downloadedBy(page, () => button(page, "Report").click()));
      const link = decodeURIComponent(/<a href="([^"]+)"/.exec(report)[1]);
      for (const part of ["source=moved.lua@2", "read.with=one.lua@1", '"source":"staged.lua@2"'])
        assert.ok(link.includes(part), link);
    });
  });

  it("names the settings of a stored comparison, and gives a stored export's levels", async () => {
    await server.run({ kind: "compare", sources: ["cave", "cave"], against: { iterations: 1 }, samples: 50 });
    await visit("runs", async (page) => {
      await openNewest(page);
      await page.getByRole("rowheader", { name: "cave and cave at iterations 1" }).waitFor();
      await server.run({ kind: "export", source: "cave", samples: 3 });
      await page.getByRole("link", { name: "Runs" }).click();
      const zip = await downloadedBy(page, () => page.getByLabel("Download Export of cave").click());
      assert.equal(zip.subarray(0, 2).toString(), "PK");
    });
  });

  it("is reported with its filters, its split and its brush", () =>
    visit(`compare?view=multiples&by=openness&samples=2000&filters=[{"column":"density","max":0.38}]`, async (page) => {
      await page.locator('.compare-card[aria-busy="false"] .pointer-area').first().waitFor();
      const box = await page.locator(".pointer-area").nth(2).boundingBox();
      await page.mouse.move(box.x + 2, box.y + 2);
      await page.mouse.down();
      await page.mouse.move(box.x + box.width * 0.8, box.y + box.height - 2, { steps: 2 });
      await page.mouse.up();
      await page.waitForURL(/brush=/);
      await page.reload();
      await page.locator('.compare-card[aria-busy="false"] .brush').waitFor();
      const selected = await page.getByRole("heading", { name: /^[1-9].* in the area/ }).textContent();
      const heading = await page
        .getByText(/^[\d.]+ to [\d.]+ · /)
        .nth(2)
        .textContent();
      const report = String(await downloadedBy(page, () => button(page, "Report").click()));
      const text = (pattern) => report.match(pattern)[1].replaceAll("&lt;", "<").replaceAll("&gt;", ">");
      const number = (words) => Number(words.match(/([\d,]+) sample/)[1].replace(",", ""));
      const [panels, samples] = [
        text(/repeat it<\/h2><pre>([^]*?)<\/pre>/).split("\n"),
        text(/samples:<\/p><pre>(.*?)<\/pre>/),
      ];
      assert.equal((await pasted(panels[2])).matching, number(heading));
      assert.equal((await pasted(samples)).matching, number(selected));
      assert.equal(number(text(/Some of the (.*?) of cave where density/)), number(selected));
      const kept = (await pasted("rangefinder era cave --samples 2000 --where 'density<=0.38'")).matching;
      assert.equal(text(/<td>rows<\/td><td>(.*?)</), kept.toLocaleString("en"));
    }));

  it("refits and removes a metric from marks, which go with their source", async () => {
    await server.save("marked.lua", staged());
    await visit("compare?source=marked.lua&samples=300", async (page) => {
      const mark = (place, way) =>
        page
          .getByLabel(new RegExp(`^Mark .* ${way}$`))
          .nth(place)
          .click();
      for (const place of [0, 1, 2, 3]) await mark(place, place < 2 ? "good" : "bad");
      await page.getByLabel("The metric's name").fill("cave feel");
      const formula = async () => new URLSearchParams(page.url().split("?")[1]).get("read.derive");
      await button(page, "Use as a metric").click();
      const first = await until(formula);
      await mark(4, "good");
      await page.getByText("3 good and 2 bad").waitFor();
      await button(page, "Use as a metric").click();
      assert.match(await until(async () => (await formula()) !== first && formula()), /^cave_feel = [^;]*$/);
      await page.getByLabel("Remove the metric cave feel").click();
      await page.getByLabel("Leave out cave feel").waitFor({ state: "detached" });
      await server.call("DELETE", "sources/marked.lua");
      await server.save("marked.lua", staged(16));
      await page.getByText("Give at least two samples").waitFor();
      assert.equal(await button(page, "Clear the marks").count(), 0);
    });
  });

  it("takes a new search's bounds after an edit, and remembers what was declined", async () => {
    const code = (most) => `local chance, side = 0.25, 10
      function generate() assert(side <= ${most}); return rf.grid(side, side):scatter(chance) end`;
    await server.save("found.lua", code(30));
    await visit("discover?source=found.lua", async (page) => {
      await button(page, "Search").click();
      await button(page, "Search again").waitFor();
      await page.getByLabel("Accept chance").uncheck();
      await button(page, "Accept 1 parameter").click();
      await slider(page, "side").waitFor();
      await server.save("found.lua", code(15));
      await page.getByRole("link", { name: "Use them again" }).click();
      await button(page, "Search").click();
      await button(page, "Search again").waitFor();
      assert.equal(await page.getByLabel("The highest side").inputValue(), "15");
      await button(page, "Accept 1 parameter").click();
      await slider(page, "side").waitFor();
    });
  });

  it("opens a bin's level on a phone, large and with zoom", () =>
    visit(
      "explore?kind=rera",
      async (page) => {
        await page.getByText(/^10,000 samples.* live preview/).waitFor();
        await page.locator(".pointer-area").scrollIntoViewIfNeeded();
        await page.touchscreen.tap(...(await placeOf(page, 0.4, 0.5)));
        const width = async () => (await page.locator(".zoomed canvas").boundingBox()).width;
        const fitted = await until(async () => (await width()) > 280 && width());
        await page.getByLabel("Zoom in").tap();
        await until(async () => (await width()) > 1.4 * fitted);
      },
      { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true },
    ));

  it("exports all of a large legend, clear of the plot", () => {
    const others = [1, 2, 3, 4, 5].map((n) => ({
      source: "cave",
      label: `WIDE WORDS FOR THE CAVE AT ITERATIONS ${n}`,
      sampling: { samples: 200, set: { iterations: n } },
    }));
    return visit(
      `compare?view=compare&samples=200&with=${encodeURIComponent(JSON.stringify(others))}`,
      async (page) => {
        const svg = String(
          await downloadedBy(page, () => page.getByLabel(/Save as SVG: Overlay/).dispatchEvent("click")),
        );
        const viewer = await page.context().newPage();
        await viewer.setContent(svg);
        const boxes = (selector) =>
          viewer.locator(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
        const [[paper], keys, [frame]] = [
          await boxes("svg"),
          await boxes("text:has-text('90% of')"),
          await boxes("g > rect[x='0.5']"),
        ];
        assert.equal(keys.length, 6);
        assert.ok(
          keys.every(({ right, top, bottom }) => right <= paper.right && top >= paper.top && bottom <= frame.top),
        );
      },
    );
  });

  it("gives sensitivity's figures beside its bars", () =>
    visit("steer?tab=sensitivity&metrics=density", async (page) => {
      await page.locator("text.index").first().waitFor();
      assert.equal(
        (await page.locator("text.index").allTextContents()).filter((text) => /^[\d.]+%$/.test(text)).length,
        10,
      );
    }));

  it("goes back a page when the last run of one is deleted", async () => {
    for (let seed = (await newestRuns()).length; seed < 51; seed++)
      await server.run({ kind: "era", source: "cave", samples: 5, seed });
    await visit("runs", async (page) => {
      await button(page, "Older").click();
      await until(async () => (await page.locator(".run").count()) === 1);
      await page.getByLabel(/^Delete /).click();
      await button(page, "Delete").click();
      await until(async () => (await page.locator(".run").count()) === 50);
    });
  });

  it("shows a program as connected only while it is", async () => {
    await server.call("PUT", "programs/gone.py", { description: { content: "grid" }, fingerprint: "1" });
    await visit("library", (page) =>
      page
        .getByRole("listitem")
        .filter({ hasText: "gone.py" })
        .getByText(/^Not running/)
        .waitFor(),
    );
  });
});
