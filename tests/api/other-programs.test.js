// Files that LibreOffice saves, and exports that Tiled opens. Both run with no display.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { csvOf, folderOf, resultOf } from "../support/program.js";
import { unzip } from "../support/zip.js";

const HOME = folderOf();
const start = (program, words, cwd, more) =>
  execFileSync(program, words, {
    cwd,
    stdio: "pipe",
    env: { PATH: process.env.PATH, HOME, QT_QPA_PLATFORM: "offscreen", ...more },
  });

describe("a sheet that LibreOffice saves", () => {
  const text = (words) => `<table:table-cell office:value-type="string"><text:p>${words}</text:p></table:table-cell>`;
  const number = (value, style) =>
    `<table:table-cell table:style-name="${style}" office:value-type="float" office:value="${value}"/>`;
  const formula = (what, style) => `<table:table-cell table:style-name="${style}" table:formula="of:=${what}"/>`;
  const ROWS = [
    [text("Caves, by run"), number(20240105, "plain")],
    ["<table:table-cell/>"],
    [text("name"), text("size"), text("won")],
    [text("Höhle; 1"), number(1200.5, "grouped"), number(0.918, "percent")],
    [text("Average"), number(3, "grouped"), formula("1/0", "percent")],
    [text("b"), number(40, "grouped"), number(0.041, "percent")],
    [text("Total"), formula("SUM([.B4:.B6])", "grouped")],
  ];
  const NAMESPACES = {
    office: "office:1.0",
    table: "table:1.0",
    text: "text:1.0",
    style: "style:1.0",
    number: "datastyle:1.0",
    of: "of:1.2",
  };
  const sheetIn = (language, country) => {
    const locale = `number:language="${language}" number:country="${country}"`;
    const digits =
      '<number:number number:decimal-places="1" number:min-decimal-places="1" number:min-integer-digits="1" number:grouping="true"/>';
    const spaces = Object.entries(NAMESPACES).map(
      ([name, end]) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${end}"`,
    );
    return `<?xml version="1.0" encoding="UTF-8"?>
      <office:document ${spaces.join(" ")} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
      <office:automatic-styles>
        <number:number-style style:name="N1" ${locale}>${digits}</number:number-style>
        <number:percentage-style style:name="N2" ${locale}>${digits}<number:text>%</number:text></number:percentage-style>
        <style:style style:name="grouped" style:family="table-cell" style:data-style-name="N1"/>
        <style:style style:name="percent" style:family="table-cell" style:data-style-name="N2"/>
      </office:automatic-styles>
      <office:body><office:spreadsheet><table:table table:name="Runs">
        ${ROWS.map((cells) => `<table:table-row>${cells.join("")}</table:table-row>`).join("")}
      </table:table></office:spreadsheet></office:body></office:document>`;
  };

  // The filter's options are the separator, the quotation mark and the character set.
  for (const [what, [options, locales, sign]] of Object.entries({
    "commas and UTF-8": ["44,34,76", ["en-US", "de-DE"], /"1.200.5"/],
    "semicolons and Windows-1252": ["59,34,1", ["de-DE", "fr-FR"], /;1.200,5;91,8/],
    "tabs and UTF-16": ["9,34,65535", ["en-US"], /^\xff\xfe/],
  }))
    it(`with ${what} gives its three rows`, async () => {
      const folder = folderOf(Object.fromEntries(locales.map((each) => [`${each}.fods`, sheetIn(...each.split("-"))])));
      const sheets = locales.map((each) => `${each}.fods`);
      start("soffice", ["--headless", "--convert-to", `csv:Text - txt - csv (StarCalc):${options}`, ...sheets], folder);
      for (const saved of locales.map((each) => join(folder, `${each}.csv`))) {
        assert.match(readFileSync(saved, "latin1"), sign);
        assert.equal(
          await csvOf(["era", saved]),
          'name,size,won,error\n"Höhle; 1",1200.5,0.918,\nAverage,3,,\nb,40,0.041,\n',
        );
      }
    });
});

describe("Tiled", () => {
  const CAVE = ["cave", "--samples", 1, "--set", "width=12", "--set", "height=9"];
  const levelIn = async (path) => {
    const { items, tiles } = await resultOf(["describe", path]);
    return [items[0].size, items[0].tiles, tiles.filter(({ solid }) => solid).map(({ name }) => name)];
  };
  async function wallsIn(path) {
    const [{ rows }, { tiles }] = await Promise.all([resultOf(["generate", path]), resultOf(["describe", path])]);
    return rows.map((row) => [...row].map((glyph) => +tiles.find((tile) => tile.glyph === glyph).solid).join(""));
  }
  async function exported(format) {
    const out = join(folderOf(), "levels.zip");
    await resultOf(["export", ...CAVE, "--format", format, "--out", out]);
    const files = Object.entries(unzip(readFileSync(out)));
    return folderOf(Object.fromEntries(files.map(([name, bytes]) => [name.replace(/^seed_\d+/, "cave"), bytes])));
  }

  for (const [format, other] of [
    ["tmx", "json"],
    ["tmj", "tmx"],
  ]) {
    it(`opens a .${format} export, and saves it with the same tiles and walls`, async () => {
      const folder = await exported(format);
      start("tiled", ["--export-map", other, `cave.${format}`, `saved.${other}`], folder);
      assert.deepEqual(await levelIn(join(folder, `saved.${other}`)), await levelIn(join(folder, `cave.${format}`)));
    });

    it(`draws a .${format} export with its walls dark`, async () => {
      const folder = await exported(format);
      start("tmxrasterizer", [`cave.${format}`, "drawn.png"], folder);
      assert.deepEqual(await wallsIn(join(folder, "drawn.png")), await wallsIn(join(folder, `cave.${format}`)));
    });
  }
});
