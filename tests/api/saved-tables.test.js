// Tables as people and their tools save them. No row of data is dropped on a guess.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertRefused, csvOf, fileOf, resultOf } from "../support/program.js";

/** The rows that were read, as one line, without the column of errors. */
const read = async (name, text, ...words) =>
  (await csvOf(["era", fileOf(name, text), ...words])).replace(/,(error)?\n/g, " ").trim();
const notesOn = async (text) => (await resultOf(["describe", fileOf("a.csv", text)])).notes.join(" ");

function readsAll(cases) {
  for (const [what, [text, expected, name = "a.csv"]] of Object.entries(cases))
    it(what, async () => assert.equal(await read(name, text), expected));
}

describe("a table's rows", { concurrency: 2 }, () => {
  readsAll({
    "include a category called Average": ["skill,a\nLow,1\nAverage,2\nHigh,3\nAverage,2\n", "row,a 1,1 2,2 3,3 4,2"],
    "include a Total that is not one": ["name,a\nx,1\ny,2\nTotal,9\n", "name,a x,1 y,2 Total,9"],
    "include those with no value": ["name,a,b\nL0,NA,NA\nL1,1,2\nLevel 5,,\n", "name,a,b L0,, L1,1,2 Level 5,,"],
    "exclude subtotals and totals that add up": [
      "name,a\nx,1\ny,2\nSubtotal,3\nz,4\nw,6\nSubtotal,10\nTotal,13\nMean,3.3\n",
      "name,a x,1 y,2 z,4 w,6",
    ],
    "exclude the total of rows that are called Average": [
      "name,a\nAverage,5\nx,1\ny,2\nTotal,8\n",
      "name,a Average,5 x,1 y,2",
    ],
    "exclude a total under a column of numbers": ["a,b\n1,0.5\n2,0.25\nTotal,0.75\n", "row,a,b 1,1,0.5 2,2,0.25"],
    "include a first that has failed": ["name,a\nx,crashed\ny,1\nz,2\n", "name,a x, y,1 z,2"],
    "exclude a stale total, which is no number": ["a,b\n1,0.5\n2,0.25\nTotal,9\n", "row,a,b 1,1,0.5 2,2,0.25"],
    "exclude a sum under any name": ["name;a\nx;10,25\ny;2,5\nSumme;12,75\n", "name,a x,10.25 y,2.5"],
    "exclude a sum with no name, under a mean": ["name,a\nx,1001\ny,233\nMean,617\n,1234\n", "name,a x,1001 y,233"],
    "exclude a spreadsheet's subtotals": [
      "name,a\nx,1\nx,2\nx Total,3\ny,4\ny Total,4\nGrand Total,7\n",
      "name,a x,1 x,2 y,4",
    ],
    "exclude a pivot table's margin": ["name,p,All\nx,1,2\ny,5,4\nAll,4,3.5\n", "name,p,All x,1,2 y,5,4"],
    "exclude R's margin": [
      '"","16","32","Sum"\n"x",1,2,3\n"y",4,4,8\n"Sum",5,6,11\n',
      "name,16,32,Sum x,1,2,3 y,4,4,8",
    ],
    "exclude what describe() adds": [",a\n0,1\n1,5\ncount,2\nmin,1\n25%,2\n50%,3\n75%,4\nmax,5\n", "row,a 1,1 2,5"],
    "include a small sum, which may be chance": ["name,a\nx,1\ny,2\nz,4\nw,7\n", "name,a x,1 y,2 z,4 w,7"],
    "include sizes that double": ["a\n512\n512\n1024\n2048\n", "row,a 1,512 2,512 3,1024 4,2048"],
    "have not failed if their error is none or ok": ["a,error\n1,none\n2,OK\n", "row,a 1,1 2,2"],
    ...Object.fromEntries(
      Object.entries({
        records: '[{"a":1},{"a":2}]',
        lines: '{"a":1}\n{"a":2}\n',
        columns: '{"a":{"0":1,"1":2}}',
        index: '{"0":{"a":1},"1":{"a":2}}',
        split: '{"columns":["a"],"data":[[1],[2]]}',
        table: '{"schema":{},"data":[{"a":1},{"a":2}]}',
      }).map(([layout, text]) => [`are read from pandas' JSON ${layout}`, [text, "row,a 1,1 2,2", "a.json"]]),
    ),
    "exclude footnotes": ["a,b\n1,2\n3,4.5\nMeasured in May,\nSource: my notes\n", "row,a,b 1,1,2 2,3,4.5"],
    "may have a remark past the header": ["name,a\nx,1,looks odd\ny,3\n", "name,a x,1 y,3"],
    "may have a remark under no name": ["name,a,\nx,1,looks odd\ny,3,\n", "name,a x,1 y,3"],
    "may have a NUL, and a seed of 64 bits": [
      '{"seed":18446744073709551615,"a":1,"n":"x\\u0000y"}\n{"seed":3,"a":2}\n',
      "row,a 1,1 2,2",
      "a.jsonl",
    ],
  });

  it("are named by line where they were left out, or look like a total", async () => {
    assert.match(await notesOn("name,a\nx,1\ny,2\nTotal,3\n"), /line 4 was left out, as a total/);
    assert.match(await notesOn("name,a\nx,1\ny,2\nTotal,9\n"), /line 4 was read as a row/);
    assert.match(await notesOn("name,a\nx,1\n# y,2\n"), /line 3 was left out, as a comment/);
    assert.match(await notesOn("name,a\nx,1\ny,2\nz,4\nw,7\n"), /line 5 was read as a row, though it is the sum/);
  });

  it("hold the number that a per cent names", async () => {
    const tenths = Array.from({ length: 1000 }, (_, tenth) => tenth);
    const text = `a\n${tenths.map((tenth) => `${(tenth / 10).toFixed(1)}%\n`).join("")}`;
    const values = (await read("a.csv", text))
      .split(" ")
      .slice(1)
      .map((row) => Number(row.split(",")[1]));
    assert.deepEqual(
      values,
      tenths.map((tenth) => tenth / 1000),
    );
  });
});

describe("a table's header", { concurrency: 2 }, () => {
  readsAll({
    "lacks R's row names": ['"a"\t"b"\n"1"\t0.5\t20\n"2"\t0.7\t30\n', "name,a,b 1,0.5,20 2,0.7,30", "a.tsv"],
    "lacks them between spaces": ['"a" "b"\n"Big one" 0.5 20\n"x" NA 30\n', "name,a,b Big one,0.5,20 x,,30", "a.txt"],
    "lacks them unquoted": ["a\tb\n1\t0.5\t20\n2\t0.7\t30\n", "name,a,b 1,0.5,20 2,0.7,30", "a.tsv"],
    "leaves them unnamed": ['"","a"\n"x",0.5\n"y",0.7\n', "name,a x,0.5 y,0.7"],
    "is NumPy's comment": ["# made today\n# a,b\n3.0e+00,5.0e-01\n4.0e+00,6.0e-01\n", "row,a,b 1,3,0.5 2,4,0.6"],
    "is NumPy's comment between spaces": [
      "# a b\n3.0e+00 5.0e-01\n4.0e+00 6.0e-01\n",
      "row,a,b 1,3,0.5 2,4,0.6",
      "a.txt",
    ],
    "is over the name of pandas' index": [
      "     a  b\nname\nx  0.5  2\ny  1.5  3\n",
      "name,a,b x,0.5,2 y,1.5,3",
      "a.txt",
    ],
    "has two levels": [",a,a\n,min,max\nname,,\nx,1,2\ny,3,5\n", "name,a_min,a_max x,1,2 y,3,5"],
    "has merged cells": [",a,,b,\n,p,q,p,q\nname,,,,\nx,1,2,3,4\n", "name,a_p,a_q,b_p,b_q x,1,2,3,4"],
    "has a level of numbers": [",a,a\nsize,16,32\nname,,\nx,1,2\ny,3,5\n", "name,a_16,a_32 x,1,2 y,3,5"],
    "is not a row with no values": [",a,b\nx,1,2\ny,,\nz,3,5\n", "name,a,b x,1,2 y,, z,3,5"],
    "is under a comment": ["# first,second\na,b\n1,2\n", "row,a,b 1,1,2"],
    "begins with a # of its own": ["# of enemies,gaps\n3,1\n5,2\n", "row,# of enemies,gaps 1,3,1 2,5,2"],
    "is single letters over digits": ["x,y,z\n1,1,0\n0,1,1\n1,0,1\n", "row,x,y,z 1,1,1,0 2,0,1,1 3,1,0,1"],
    "is over a cell with a long list": [`a\tb\tlist\n1\t2\t[${Array(2000).fill(0)}]\n`, "row,a,b 1,1,2", "a.tsv"],
    "is over decimal commas between spaces": ["a b\n1,5 2,5\n3,5 4\n", "row,a,b 1,1.5,2.5 2,3.5,4"],
    "is over one column of a text file": ["size\n1.5\n2.25\n", "row,size 1,1.5 2,2.25", "a.txt"],
    "is not a first row that has only a name": ["x,\ny,3\nz,5\n", "row,column_2 1, 2,3 3,5"],
    "is not a first row that has only words": ["x,cave,\ny,maze,4\nz,cave,6\n", "row,column_3 1, 2,4 3,6"],
    "is years": ["name,2021,2022,2024\nA,1,2,3\nB,4,5,6\n", "name,2021,2022,2024 A,1,2,3 B,4,5,6"],
    "is not years that the rows have too": ["1990,2001\n1995,2004\n", "row,column_1,column_2 1,1990,2001 2,1995,2004"],
    "has a column called true": ["true,guess\n1,0\n0,0\n", "row,true,guess 1,1,0 2,0,0"],
    "is under a title with a number": ["Run date,20240105,\n\nname,a,b\nx,1,2\n", "name,a,b x,1,2"],
    "is under settings as wide as itself": ["seed,42\nruns,2\n\nname,a\nx,1\ny,2\n", "name,a x,1 y,2"],
    "is lined up with spaces": [
      "name    a     b\nx     1.5   200\ny    12.5     3\n",
      "name,a,b x,1.5,200 y,12.5,3",
      "a.dat",
    ],
    "is one name over thousands with spaces": ["Play time\n1 200\n3 400\n", "row,Play time 1,1200 2,3400"],
    "is missing between spaces": ["1.5 2.5\n3.5 4.5\n", "row,column_1,column_2 1,1.5,2.5 2,3.5,4.5", "a.txt"],
  });

  it("is as the user says where the cells do not tell", async () => {
    assert.match(await notesOn("# rooms,a\n1,2\n"), /taken to mark a comment/);
    assert.equal(await read("a.csv", '"# rooms",a\n1,2\n'), "row,# rooms,a 1,1,2");
    const sizes = "name,10,20,50\nx,1,2,3\n";
    assert.match(await notesOn(sizes), /line 1 was read as a row.*"header"/);
    assert.equal(await read("a.csv", sizes, "--header", "yes"), "name,10,20,50 x,1,2,3");
    assert.equal(await read("a.csv", "2021,2022\n1,2\n", "--header", "no"), "row,column_1,column_2 1,2021,2022 2,1,2");
  });

  it("is refused where the cells cannot be put under its names", async () => {
    await assertRefused(["era", fileOf("a.tsv", "a\tb\n7\t0.5\n8\t0.5\n9\t0.7\t30\n")], /line 4 has 3 cells/);
    await assertRefused(["era", fileOf("a.csv", "play time score\n1.5 2\n2.5 3\n")], /a name has a space/);
    await assertRefused(["era", fileOf("a.csv", "name,a\n0,x,1\n1,y,2\n")], /first column has no name/);
  });

  for (const [what, cell] of Object.entries({ plain: "1.5", quoted: '"a"' }))
    it(`is refused by the limit on columns, as is a later line of ${what} cells`, async () => {
      const wide = `${Array(200_000).fill(cell)}\n`;
      await assertRefused(["era", fileOf("a.csv", wide)], /line 1 has more cells than the 1,000 columns/);
      await assertRefused(["era", fileOf("a.csv", `x,y\n1,2\n${wide}`)], /line 3 has more cells than the 1,000/);
    });
});
