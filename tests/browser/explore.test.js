import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, button, copiedBy, downloadedBy, placeOf, useBrowser } from "../support/browser.js";
import { assertNear, fixture, OPTIMISED, parseCsv, resultOf, until } from "../support/program.js";
import { csvText, lognormal, points } from "../support/tables.js";

const plotted = (page, count = "10,000") =>
  page.locator('.explore-plot[aria-busy="false"]').getByText(`${count} samples ·`).waitFor();
const meanOf = async (page, metric) =>
  Number(await page.locator(`tr:has(th:text-is("${metric}")) td`).first().textContent());

describe("Explore", () => {
  const { server, visit } = useBrowser({ words: [fixture("levels")] });

  for (const colorScheme of ["light", "dark"])
    it(`opens on the cave, plotted and with samples, in the ${colorScheme} theme`, () =>
      visit(
        "",
        async (page) => {
          await plotted(page);
          assert.doesNotMatch(page.url(), /token/);
          assert.equal(await page.locator(".sample-card canvas").count(), 18);
          assertNear(await meanOf(page, "density"), 0.394, 0.003);
          await assertAccessible(page);
        },
        { colorScheme },
      ));

  it("redraws as a slider moves, and keeps the view in the address", () =>
    visit("", async (page) => {
      await plotted(page);
      const firstCard = await page.locator(".sample-card").first().textContent();
      await page.getByRole("slider", { name: "solid chance" }).fill("0.485");
      await until(async () => (await meanOf(page, "density")) > 0.5);
      assert.notEqual(await page.locator(".sample-card").first().textContent(), firstCard);
      await page.reload();
      await plotted(page);
      assertNear(await meanOf(page, "density"), 0.526, 0.005);
      await page.goBack();
      await until(async () => (await meanOf(page, "density")) < 0.4);
    }));

  it("shows a level from the hovered bin, and keeps one that is clicked", () =>
    visit("", async (page) => {
      await plotted(page);
      await page.mouse.move(...(await placeOf(page, 0.45, 0.54)));
      await page.getByRole("tooltip").locator("canvas").waitFor();
      const [, density, openness] = (await page.getByRole("tooltip").textContent()).match(
        /density ([\d.]+), openness ([\d.]+)/,
      );
      assertNear(Number(density), 0.45, 0.03);
      assertNear(Number(openness), 0.54, 0.03);
      await page.mouse.click(...(await placeOf(page, 0.45, 0.54)));
      const title = await page.getByRole("dialog").getAttribute("aria-label");
      await assertAccessible(page);
      await page.getByRole("button", { name: "Keep" }).click();
      await page.getByText("It is in the Library").waitFor();
      await page.goto(`${server.url}#/library`);
      await page.locator(".kept .sample-card").click();
      await page.getByRole("dialog", { name: title }).waitFor();
    }));

  it("sets the sliders to what made a clicked point of the randomised range", () =>
    visit("explore?kind=rera", async (page) => {
      await plotted(page);
      await page.mouse.click(...(await placeOf(page, 0.1, 0.8)));
      await page.getByText("The sliders now have").waitFor();
      const valueOf = (name) => page.getByLabel(`The value of ${name.replace("_", " ")}`).inputValue();
      const rows = parseCsv(String(await downloadedBy(page, () => page.getByRole("link", { name: "CSV" }).click())));
      const [chance, iterations] = [await valueOf("solid_chance"), await valueOf("iterations")];
      const made = rows.find((row) => row.solid_chance === chance && row.iterations === iterations);
      assertNear(Number(made.density), 0.1, 0.04);
      assertNear(Number(made.openness), 0.8, 0.04);
    }));

  it("says how much of a long tail is beyond the axes, and draws it all on a log axis", async () => {
    const sizes = lognormal(2000);
    await server.save(
      "tail.csv",
      csvText(
        "nodes,depth",
        sizes.map((size, row) => [size, Math.sin(row)]),
      ),
    );
    await visit("explore?source=tail.csv", async (page) => {
      const note = await page.locator(".footnotes").getByText("Beyond the axes").textContent();
      const [rows, edge] = note.match(/\d[\d,]*/g).map((number) => Number(number.replaceAll(",", "")));
      assert.equal(rows, sizes.filter((size) => size > edge).length);
      await button(page, "A log axis for nodes").click();
      await page.locator(".plot").getByText("nodes (log)").waitFor();
      assert.equal(await page.getByText("beyond the axes").count(), 0);
      const placeOfTick = async (label) => {
        const { x, width } = await page.locator(".plot").getByText(label, { exact: true }).last().boundingBox();
        return x + width / 2;
      };
      const [ten, hundred, thousand] = await Promise.all(["10", "100", "1,000"].map(placeOfTick));
      assertNear(thousand - hundred, hundred - ten, 2);
      await until(() => page.url().includes("log="));
    });
  });

  it("labels huge and tiny values, a mean beyond the axes, and a table's rows", async () => {
    const tables = {
      "far.csv": points(1200).map((row) => [1.7e12 + (row % 40), 1e-9 * Math.floor(row / 40)]),
      "outlier.csv": points(1000).map((row) => [row === 500 ? 1e6 : Math.sin(row), Math.cos(3 * row)]),
    };
    for (const [name, rows] of Object.entries(tables))
      await server.call("PUT", `sources/${name}`, { files: [{ name, text: csvText("a,b", rows) }] });
    await visit("explore?source=far.csv", async (page) => {
      for (const label of ["a − 1,700,000,000,000", "20", "2e-8"])
        await page.locator(".plot").getByText(label, { exact: true }).first().waitFor();
      await page.locator(".sample-card").first().click();
      await page.getByText("Row 1 of far.csv").waitFor();
    });
    await visit("explore?source=outlier.csv", async (page) => {
      await page.getByText("the mean is beyond the axes: a 1,000.").waitFor();
      assert.equal(await page.getByText("mean ± sd").count(), 0);
    });
  });

  it("fills the gallery from a brushed area", () =>
    visit("", async (page) => {
      await plotted(page);
      await page.mouse.move(...(await placeOf(page, 0.5, 0.9)));
      await page.mouse.down();
      await page.mouse.move(...(await placeOf(page, 0.9, 0.1)), { steps: 3 });
      await page.mouse.up();
      await page.getByText(/^[1-9]\d\d samples in the area/).waitFor();
      for (const caption of await page.locator(".sample-card").allTextContents())
        assert.ok(parseFloat(caption) > 0.495, caption);
    }));

  it("keeps a pinned run on the plot while the sliders and the axes change", () =>
    visit("explore?fit=1", async (page) => {
      await plotted(page);
      await page.getByRole("button", { name: "Pin", exact: true }).click();
      await page.getByRole("slider", { name: "solid chance" }).fill("0.55");
      await until(async () => (await meanOf(page, "density")) > 0.7);
      await page.getByLabel("y", { exact: true }).selectOption("dead_ends");
      await page.getByRole("button", { name: "Measure it from the same seeds" }).click();
      await until(async () => {
        const [pinned, area] = await page.evaluate(() =>
          [".overlay .halo", ".pointer-area"]
            .map((part) => document.querySelector(part)?.getBBox())
            .map((box) => box && [box.x, box.width]),
        );
        return pinned && pinned[0] > 0 && pinned[0] + pinned[1] < area[1] / 2;
      });
    }));

  it("draws a long run as it goes, and cancels it", () =>
    visit("", async (page) => {
      await plotted(page);
      await page.getByLabel("Samples", { exact: true }).and(page.locator("input")).fill("900,000,000");
      await page.getByRole("button", { name: "Run and save" }).click();
      const progress = page.locator(".explore-plot .heading span").filter({ hasText: "of 900,000,000 samples" });
      const earlier = await progress.textContent();
      await until(async () => (await progress.textContent()) !== earlier);
      await page.getByRole("button", { name: "Cancel" }).click();
      await page.getByText("· cancelled").waitFor();
      assert.ok((await page.locator(".bins path").count()) > 10);
    }));

  it("generates the one sample of a seed", () =>
    visit("", async (page) => {
      await page.getByLabel("Seed", { exact: true }).fill("77");
      await page.getByRole("button", { name: "Generate one" }).click();
      const { result } = await server.run({ kind: "generate", source: "cave", seed: 77 });
      await page
        .getByRole("dialog", { name: "Seed 77 of cave" })
        .getByText(result.metrics.openness.toFixed(3))
        .waitFor();
    }));

  it("says when no sample has a value on the axes", async () => {
    await server.save("rock.lua", 'function generate() return { "##", "##" } end');
    await visit("explore?source=rock.lua", (page) => page.getByText("No sample has a value on both").waitFor());
  });

  it("names the exact seed of the first sample that failed", async () => {
    await server.save(
      "shaky.lua",
      'function generate() assert(math.random() < 0.9, "<i>no</i> room") return { "#." } end',
    );
    const { result } = await server.run({ kind: "era", source: "shaky.lua" });
    await visit("explore?source=shaky.lua", async (page) => {
      const notice = page.getByRole("note").filter({ hasText: "<i>no</i> room" });
      assert.equal(await notice.locator("p").textContent(), `The first had seed ${result.failures[0].seed}.`);
    });
  });

  it("reads a count with any mark between its thousands", () =>
    visit("", async (page) => {
      const field = page.getByRole("textbox", { name: "Samples" });
      for (const [typed, shown] of [
        ["12.000", "12,000"],
        ["13 000", "13,000"],
        ["1,400,000", "1,400,000"],
      ]) {
        await field.fill(typed);
        await field.press("Enter");
        await until(async () => (await field.inputValue()) === shown);
      }
    }));

  it("lets the keyboard skip past the sliders", () =>
    visit("explore", async (page) => {
      await plotted(page);
      for (const key of ["Tab", "Enter", "Tab"]) await page.keyboard.press(key);
      assert.equal(await page.getByRole("region", { name: "Expressive range" }).locator(":focus").count(), 1);
    }));

  it("spreads a lone metric over the seeds", async () => {
    await server.save(
      "lone.lua",
      'function generate() return 0 end rf.metric("luck", function() return math.random() end)',
    );
    await visit("explore?source=lone.lua", async (page) => {
      await plotted(page);
      assert.equal(await page.getByLabel("y", { exact: true }).inputValue(), "seed");
    });
  });

  it("draws the bins at an edge whole", () =>
    visit("explore?y=connectedness", async (page) => {
      await plotted(page);
      const [bins, area] = await page.evaluate(() =>
        [".bins", ".pointer-area"].map((part) => document.querySelector(part).getBBox().y),
      );
      assert.ok(bins >= area && bins < area + 2, `${bins} against ${area}`);
    }));

  it("copies a command that makes the open sample, at its stage", () =>
    visit("explore?source=dungeon&read.stage=rooms&set.size=20", async (page) => {
      await page.locator(".sample-card").first().click();
      const command = await copiedBy(page, button(page, "Copy command"));
      const { metrics, rows } = await resultOf(command.split(" ").slice(1), { program: OPTIMISED });
      assert.doesNotMatch(rows.join(""), /\+/);
      await page
        .getByRole("dialog")
        .getByRole("cell", { name: String(Number(metrics.density.toPrecision(3))) })
        .waitFor();
    }));

  it("exports the plot as SVG and PNG", () =>
    visit("explore?shape=square&scale=log", async (page) => {
      await plotted(page);
      const svg = String(await downloadedBy(page, () => page.getByRole("button", { name: /Save as SVG/ }).click()));
      assert.match(svg, /^<svg[^]*>density<[^]*samples a bin \(log\)/);
      const png = await downloadedBy(page, () => page.getByRole("button", { name: /Save as PNG/ }).click());
      assert.ok(png.toString("latin1", 1, 4) === "PNG" && png.readUInt32BE(16) > 1500);
    }));

  it("says which tiles it took as solid, and lets the user change that", () =>
    visit("explore?source=levels", async (page) => {
      await page.getByText("solid tiles assumed to be: #").waitFor();
      await plotted(page, "3");
      assertNear(await meanOf(page, "density"), (14 + 16 + 17) / 60, 0.001);
      await page.getByRole("button", { name: "+ is solid" }).click();
      await until(async () => (await meanOf(page, "density")) === 0.8);
    }));

  it("comes back by itself after the server restarts", () =>
    visit("", async (page) => {
      await plotted(page);
      await server.stop();
      await page.getByText("Reconnecting").waitFor();
      await page.getByRole("slider", { name: "solid chance" }).fill("0.3");
      server.port = new URL(server.url).port;
      await server.start();
      await until(async () => (await meanOf(page, "density")) < 0.1);
    }));
});
