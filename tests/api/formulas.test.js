import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertNear, assertRefused, csvOf, fileOf, parseCsv, resultOf } from "../support/program.js";

const table = fileOf(
  "columns.csv",
  "a,b,gap,path length,share_#,share_;,a-b,2d,min,log(a),odd`one\n3,4,,10,0.25,0.5,100,7,8,9,11\n3,4,1,10,0.25,0.5,100,7,8,9,11\n",
);

async function assertValues(expected) {
  const formulas = Object.keys(expected);
  const derive = formulas.map((formula, index) => `f${index} = ${formula}`).join("; ");
  const [row] = parseCsv(await csvOf(["era", table, "--derive", derive]));
  for (const [index, formula] of formulas.entries())
    if (expected[formula] === null) assert.equal(row[`f${index}`], "", formula);
    else assertNear(parseFloat(row[`f${index}`]), expected[formula], 1e-12, formula);
}

describe("formulas", { concurrency: 2 }, () => {
  it("follow the usual precedence", () =>
    assertValues({
      "a + b * 2": 11,
      "(a + b)*2": 14,
      "b - a - 1": 0,
      "24 / b / a": 2,
      "-a ^ 2": -9,
      "2 ^ a ^ 2": 512,
      "b ^ -0.5 * 2": 1,
      "a * 0,5": 1.5,
      "sqrt(a^2 + b^2)": 5,
      "log(exp(abs(a - b)))": 1,
      "min(a,b,2) + MAX(1,5)": 7,
      "a + 1 == b and not a > b": 1,
      "a < b or a > b and false": 1,
      "(a != 3) + (a <= 3) + (b >= 5)": 1,
    }));

  it("keep the meaning of weighted sums, whatever the metrics are called", () =>
    assertValues({
      "2 * path length - 1": 19,
      "- 4 * share_# + Path-Length": 9,
      "share_; + -2 * a": -5.5,
      "a-b": 100,
      "a - b": -1,
      "2 * 2d + min + log(a)": 31,
      "logistic(1e-1 * path length - 1)": 0.5,
      "`path length`/`odd``one`": 10 / 11,
    }));

  it("are undefined where a value that they need is", () =>
    assertValues({
      "0 * gap": null,
      "max(gap, 1)": null,
      "not gap > 0": null,
      "a / 0": null,
      "log(-a)": null,
      "gap > 0 or a == 3": 1,
      "gap > 0 and a == 4": 0,
    }));

  it("give a condition the bounds of a share", async () => {
    const { metrics } = await resultOf(["describe", table, "--derive", "big = a > 2; sum = a + b"]);
    assert.deepEqual([metrics.at(-2).max, metrics.at(-1).max], [1, null]);
  });

  it("say what is wrong, and where", async () => {
    const refusals = {
      "a +": /ends where a number or a name should come/,
      "(a + b": /ends where "\)" should come/,
      "3 b": /an operator should come at "b"/,
      "sin(a)": /no function "sin"/,
      "max(a)": /a second value/,
      "1 < a < 5": /join the two comparisons with "and"/,
      "`path lenth`": /Did you mean "path length"/,
      "`a": /closing quote/,
      '"a" + 1': /backquotes/,
      [`${"(".repeat(5000)}a`]: /nested at most 100 deep/,
    };
    for (const [formula, message] of Object.entries(refusals))
      await assertRefused(["era", table, "--derive", `f = ${formula}`], message);
  });
});
