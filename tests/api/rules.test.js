import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  assertRefused,
  csvOf,
  fileOf,
  folderOf,
  OPTIMISED,
  parseCsv,
  resultOf,
  ROOT,
  run,
} from "../support/program.js";
import {
  bundledRules,
  columnsOf,
  distanceFrom,
  everyColumn,
  faultsIn,
  hasWayThrough,
  levelsOf,
  readRules,
  smallStrip,
} from "../support/rules.js";
import { useServer } from "../support/server.js";

const FAST = { program: OPTIMISED };
const KNOWLEDGE = readFileSync(join(ROOT, "engine/data/knowledge.lp"), "utf8");
const specification = (text) => fileOf("mine.lp", text);

/** Any row of a, b and c, twelve long. It has three lines. */
const ROW = `#const width = 12. #const height = 1.
asset(a;b;c).
compatible((a;b;c),(a;b;c),right).
`;
const rowsOf = async (text, count = 40) => (await levelsOf(specification(text), count, [], FAST)).map(String);

describe("levels from rules", () => {
  for (const name of ["platformer", "river"])
    it(`keep every rule of ${name} in 1,000 distinct levels, with a way through each`, async () => {
      const rules = readRules(bundledRules(name));
      const levels = await levelsOf(name, 1000, [], FAST);
      assert.deepEqual(
        levels.flatMap((rows) => faultsIn(rules, rows)),
        [],
      );
      assert.ok(levels.every((rows) => hasWayThrough(rules, rows)));
      assert.equal(new Set(levels.map(String)).size, 1000);
    });

  it("are faulted by the checker when the rules are waived", async () => {
    const text = bundledRules("river");
    const levels = await levelsOf(specification(`${text} waive(at_most(log,4); neighbours(tree,right)).`), 30);
    const faults = levels.flatMap((rows) => faultsIn(readRules(text), rows)).join();
    assert.match(faults, /too many =/);
    assert.match(faults, /right of/);
    const unwalked = await levelsOf(
      specification(`${text} waive(movement(walking)). preference((log;stone),-3). preference(water,1).`),
      30,
    );
    assert.ok(unwalked.some((rows) => !hasWayThrough(readRules(text), rows)));
  });

  it("can be climbed when they are built upward", async () => {
    const text = `build (upward). #const width = 7. #const height = 20. asset(air;rock). glyph(air,"."). glyph(rock,"#").
      has_property(air,passable). has_property(rock,ground). preference(rock,-2).
      compatible((air;rock),(air;rock),(right;above)).`;
    const levels = await levelsOf(specification(text), 30);
    assert.ok(levels.every((rows) => hasWayThrough(readRules(text), rows)));
  });

  it("depend only on their seeds, whatever the workers have remembered", async () => {
    const table = (workers) =>
      csvOf(["rera", "platformer", "--samples", 60, "--workers", workers, "--set", "width=30"], FAST);
    const one = await table(1);
    assert.equal(await table(3), one);
    const last = parseCsv(one).at(-1);
    const set = ["width", "coins", "hazards", "smoothness"].map((name) => `--set=${name}=${last[name]}`);
    const { metrics } = await resultOf(["generate", "platformer", "--seed", last.seed, ...set]);
    assert.deepEqual([metrics.variation, metrics.openness], [Number(last.variation), Number(last.openness)]);
  });

  it("are drawn evenly from a strip's answers", async () => {
    const possible = everyColumn(smallStrip(5), 5);
    const levels = await levelsOf(specification(smallStrip(5)), 30 * possible.length, [], FAST);
    assert.ok(
      distanceFrom(
        possible,
        levels.map((rows) => rows.join("")),
      ) < 0.1,
    );
  });

  it("are twice as likely for each point of preference, even where most proposals are refused", async () => {
    const hasOneB = (column) => column.split("b").length === 2;
    const weightOf = (column) =>
      2 ** (column.split("c").length - 1 + column.startsWith("c")) / 4 ** (column.match(/a(?=a)/g) ?? []).length;
    const text = `${smallStrip(4)} preference(c,1). preference(lane(4),c,1). preference(a,a,above,-2). preference(b,-9). at_least(b,1). at_most(b,1).`;
    const levels = await levelsOf(specification(text), 2000, [], FAST);
    assert.ok(
      distanceFrom(
        everyColumn(smallStrip(4), 4).filter(hasOneB),
        levels.map((rows) => rows.join("")),
        weightOf,
      ) < 0.06,
    );
  });

  const tall = (width, rules) =>
    specification(
      `#const width = ${width}. #const height = 30. asset(a;b;c). compatible((a;b;c),(a;b;c),(right;above)). ${rules}`,
    );
  const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
  const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);
  const countOf = (glyph, column) => column.split(glyph).length - 1;

  for (const [rules, tally, possible, weightOf] of [
    ["at_least(a,25).", ([column]) => 30 - countOf("a", column), range(0, 5), (n) => choose(30, n) * 2 ** n],
    [
      "at_most((a;b),2). preference(b,-3).",
      ([column]) => countOf("b", column),
      range(0, 2),
      (n) => range(0, 2).reduce((sum, a) => sum + (choose(30, n) * choose(30 - n, a)) / 8 ** n, 0),
    ],
    [
      "variation(0,20).",
      ([first, second]) => [...first].filter((glyph, y) => glyph !== second[y]).length,
      range(0, 6),
      (n) => choose(30, n) * 2 ** n,
    ],
    [
      ":- contains_asset(tile(X,Y),A), contains_asset(tile(X,Y+1),A).",
      ([column]) => range(2, 9).filter((y) => column[y] === column[y - 2]).length,
      range(0, 8),
      (n) => choose(8, n),
    ],
  ])
    it(`are drawn fairly from too many answers to list, among far more proposals: ${rules}`, async () => {
      const levels = await levelsOf(tall(rules.startsWith("variation") ? 2 : 1, rules), 500, [], FAST);
      const tallies = levels.map((rows) => tally(columnsOf(rows)));
      assert.ok(distanceFrom(possible, tallies, weightOf) < 0.07);
    });

  it("are refused, not drawn unfairly, where no answer can be hit on", async () => {
    const tight = ":- current(X), #count { Y : contains_asset(tile(X,Y),a) } < 25.";
    const { stderr } = await run(["generate", tall(1, tight)], FAST);
    assert.match(stderr, /Strip 1 cannot be drawn fairly.*add a preference/);
    const [rows] = await levelsOf(tall(1, `${tight} preference(a,3).`), 1, [], FAST);
    assert.ok(countOf("a", rows.join("")) >= 25);
  });

  it("keep to their variation and required properties", async () => {
    const text = `${smallStrip(8, 8)} variation(20,40). has_property((a;b),low). requires(lane(1),low). requires(tile(3,8),c).`;
    for (const rows of await levelsOf(specification(text), 10, ["--set", "width=6"])) {
      const columns = columnsOf(rows);
      const changes = columns
        .slice(1)
        .map((column, x) => [...column].filter((glyph, y) => glyph !== columns[x][y]).length);
      assert.ok(changes.every((count) => count === 2 || count === 3));
      assert.deepEqual([rows[7].includes("c"), rows[0][2]], [false, "c"]);
    }
  });

  it("back out of dead ends", async () => {
    const text = "#const height = 1. asset(a;b;c). compatible(a,(a;b),right). compatible(b,c,right).";
    const { failed, metrics } = await resultOf([
      "era",
      specification(text),
      "--samples",
      50,
      "--metrics",
      "backtracks",
    ]);
    assert.deepEqual([failed, metrics.backtracks.min > 0], [0, true]);
  });
});

describe("an expert's rules", () => {
  for (const [rule, never, sometimes] of [
    [":- contains_asset(tile(X,Y),a), contains_asset(tile(X+1,Y),a).", /aa/, /a.a/],
    [":- contains_asset(tile(X,Y),a), contains_asset(tile(X-3,Y),a).", /a..a/, /aa/],
    [":- contains_asset (tile (X, Y), a), contains_asset\n(tile (X + 3, Y), a).", /a..a/, /aa/],
    [":- contains_asset(tile(X,Y),a), not contains_asset(tile(X+1,Y),b).", /a([ac]|$)/, /ab.*ab/],
    [":- contains_asset(tile(X,Y),a), not contains_asset(tile(X-1,Y),b).", /(^|[ac])a/, /ba.*ba./],
    [":- contains_asset(tile(X,_),a), X < 6.", /^.{0,4}a/, /^.{5}a/],
    [":- contains_asset(tile(7,1),a).", /^.{6}a/, /^.{7}a/],
    [":- #count { T : contains_asset(T,a) } > 2.", /(a.*){3}/, /a.*a/],
    [":- contains_asset(T,a), contains_asset(U,b).", /a.*b|b.*a/, /a/],
    ["met(X) :- contains_asset(tile(X,_),a). :- met(X), met(X+5).", /a....a/, /aa/],
    [":- not contains_asset(tile(7,1),a).", /^.{6}[bc]/, /^.{7}b/],
    [":- #count { T : contains_asset(T,a) } < 6.", /^[bc]*(a[bc]*){0,5}$/, /^b/],
    ["pair :- contains_asset(tile(X,1),a), contains_asset(tile(X+1,1),a). :- not pair.", /^(a?[bc])*a?$/, /^b/],
    [":- contains_asset(_,a).", /a/, /bc/],
    [":- contains_asset(tile(2,1; 7,1),a).", /^(.|.{6})a/, /^.{7}a/],
    [":- contains_asset(tile(_X,1),a), _X > 4.", /^.{4,}a/, /a/],
    [":- last(X), contains_asset(tile(X-2,1),a).", /a..$/, /a.$/],
    ["late(X-3..X) :- last(X). :- contains_asset(tile(X,1),a), late(X).", /a.{0,3}$/, /a.{4}$/],
    [":- X = 2..width, not contains_asset(tile(X,1),a).", /.[bc]/, /^b/],
    ["key(tile(7,1)). :- key(T), not contains_asset(T,a).", /^.{6}[bc]/, /^.{7}b/],
    [":- asset(A), #count { T : contains_asset(T,A) } < 4.", /(a.*){5}|(b.*){5}|(c.*){5}/, /^b/],
    [":- contains_asset(tile(X,1),a), not contains_asset(tile(width+1-X,1),a).", /^a.*[bc]$|^[bc].*a$/, /^a/],
    [":- not pair. pair :- contains_asset(tile(X,1),a), contains_asset(tile(X+1,1),a).", /^(a?[bc])*a?$/, /^b/],
    [":- contains_asset(tile(X,1),a) : X = 2..3.", /^.aa/, /^.a/],
    ["1 { ban(a;b) } 1. :- ban(A), contains_asset(tile(X,1),A).", /a.*b|b.*a/, /a/],
    ["has_property((a;b),passable). free(T) :- contains_asset(T,c). :- free(tile(1,1)).", /c/, /ab/],
  ])
    it(`hold along the level: ${rule}`, async () => {
      const rows = await rowsOf(ROW + rule);
      assert.deepEqual(
        rows.filter((row) => never.test(row)),
        [],
      );
      assert.ok(rows.some((row) => sometimes.test(row)));
    });

  it("may take the place of the knowledge base", async () => {
    const text = `${ROW} at_most(a,0).\n`;
    assert.deepEqual(await rowsOf(text + KNOWLEDGE, 5), await rowsOf(text, 5));
    const changed = KNOWLEDGE.replace("most(A,N) :- active", "most(b,N) :- active");
    assert.match((await rowsOf(text + changed, 5)).join(""), /^[ac]*a[ac]*$/);
  });

  it("have their marked constants as parameters, and the others found by discovery", async () => {
    const file = specification(`${ROW}#const most = 1. % tunable 0..1\n#const liked = 2.\n#const unused = 4.
      at_most(a,most). preference(b,liked). has_property(c,ground).`);
    const { parameters } = await resultOf(["describe", file]);
    assert.deepEqual(
      parameters.map(({ name, min, max, held }) => [name, min, max, held]),
      [
        ["width", 1, 1024, true],
        ["height", 1, 64, true],
        ["most", 0, 1, false],
      ],
    );
    assert.doesNotMatch((await resultOf(["generate", file, "--set", "most=0"])).rows[0], /a/);
    assert.deepEqual(
      (await resultOf(["discover", file], FAST)).parameters.map(({ name }) => name),
      ["liked"],
    );
  });

  it("are read from several files, however they were saved", async () => {
    const folder = folderOf({
      "a.lp": `\ufeff${ROW.replaceAll("\n", "\r\n")}`,
      "b.LP": "%* #include *%\r\nat_most(a,0). % #script",
    });
    assert.deepEqual((await levelsOf(folder, 3)).map(String), await rowsOf(`${ROW} at_most(a,0).`, 3));
  });
});

describe("rules that allow no level", () => {
  const reasonsFor = async (text, ...words) => {
    const { status, stderr } = await run(["generate", specification(text), ...words]);
    assert.equal(status, 1);
    assert.match(stderr, /No level is possible/);
    return stderr
      .split("\n")
      .filter((line) => line.startsWith("  "))
      .map((line) => line.trim());
  };

  it("are narrowed to the fewest that conflict", async () => {
    const text = `${ROW}at_most(a,0).\nat_most(b,0).\nat_most(c,0).\nat_least(b, 1).\nvariation(0,100).`;
    assert.deepEqual(await reasonsFor(text), [
      "mine.lp:7: at least 1 b in a strip  [at_least(b,1)]",
      "mine.lp:5: at most 0 b in a strip  [at_most(b,0)]",
    ]);
  });

  it("are the fewest among hundreds of rules, even where a larger conflict is met first", async () => {
    const text = `#const width = 1. #const height = 2. asset(1..70). compatible(A,B,above) :- asset(A), asset(B).
      at_least(1..3,1). { p(1..4) }. :- not p(1). :- not p(2). :- not p(3). :- not p(4). :- p(1), p(2), p(3), p(4).`;
    assert.deepEqual(
      await reasonsFor(text),
      [1, 2, 3].map((asset) => `at least 1 ${asset} in a strip  [at_least(${asset},1)]`),
    );
  });

  it("include an expert's constraint, and one that bites only further on", async () => {
    const reasons = await reasonsFor(`${ROW}at_least(a,1).\nat_most(b,1).\n:- contains_asset(tile(9,_),a).`);
    assert.deepEqual(reasons, [
      "mine.lp:4: at least 1 a in a strip  [at_least(a,1)]",
      "mine.lp:6: :- contains_asset(tile(9,_),a).",
    ]);
  });

  it("include neighbours and the way through", async () => {
    const text =
      "asset(air;rock). has_property(air,passable). has_property(rock,ground). compatible((air;rock),(air;rock),right).";
    assert.deepEqual(await reasonsFor(`${text} compatible(air,air,above). compatible(rock,rock,above).`), [
      "there is a way through by jumping  [movement(jumping)]",
      "what may stand above rock  [neighbours(rock,above)]",
    ]);
  });
});

describe("bad rules", () => {
  for (const [text, message] of [
    ["glyph(a b).", /mine\.lp:4: error: syntax error/],
    ["asset(d)", /mine\.lp:[45]: error: syntax error/],
    ["\n:- not contains_asset(T,a).", /mine\.lp:5: error: unsafe variables[^]*'T' is unsafe/],
    ["#script (python)\nprint(1)\n#end.", /mine\.lp:4: #script is not allowed/],
    ['#include "other.lp".', /mine\.lp:4: #include is not allowed/],
    [":~ contains_asset(T,a). [1,T]", /mine\.lp:4: .*use preference/],
    ['glyph(a,"x).', /mine\.lp:4: this string is not closed/],
    ["#const n = 1. % tunable 0.5..2", /mine\.lp:4: a tunable is a whole number/],
    ["#const width = 30 + 30.", /mine\.lp:4: a side is a plain number/],
    ["way(upward). build(W) :- way(W).", /build\(upward\) must be a plain fact/],
    ["\0\0\0", /mine\.lp cannot be read/],
    [":- contains_asset(tile(X,Y),d).", /d is used, but is not listed as an asset/],
    ["at_most(a,few).", /few is used as a number, but is not one/],
    ["#program step(t). :- contains_asset(_,a).", /mine\.lp:4: the rules after #program would never be read/],
    ["at_most(d,1).", /d is used, but is not listed as an asset/],
    ["compatible(a,b,beside).", /beside is not a direction/],
    ['glyph(a,"xy").', /glyph of a must be one character/],
  ])
    it(`are refused with the cause: ${JSON.stringify(text)}`, () =>
      assertRefused(["generate", specification(ROW + text)], message));

  it("get a note if a fact or a condition is misspelt", async () => {
    const { notes } = await resultOf(["describe", specification(`${ROW}atmost(a,1).\n:- contains(_,a).`)]);
    assert.match(notes.join(), /mine\.lp:4: no rule reads "atmost".*mine\.lp:5: info: atom does not occur/);
    assert.deepEqual((await resultOf(["describe", "river"])).notes, []);
  });

  it("stop at the time limit if grounding or solving has no end", async () => {
    const pigeons = "1 { in(P,1..19) } 1 :- P = 1..20. :- in(P,H), in(Q,H), P < Q.";
    for (const text of ["n(0) :- height > 1. n(N+1) :- n(N).", pigeons]) {
      const { status, stderr } = await run(
        ["generate", specification(`${ROW} compatible(a,a,above). ${text}`), "--timeout", 0.5, "--set", "height=2"],
        FAST,
      );
      assert.match(stderr, /timed out after 0.5 s/);
      assert.equal(status, 1);
    }
  });
});

describe("learning rules", () => {
  it("allows what the examples show, and nothing else", async () => {
    const examples = folderOf({
      "one.txt": "......\n..o...\n.##..#\n######\n",
      "two.txt": "......\n......\n#..##.\n######\n",
    });
    const out = join(folderOf(), "learned.lp");
    const { rules } = await resultOf(["learn", examples, "--solid", "#", "--out", out]);
    const { pairs, limits } = readRules(rules);
    const right = ["..", ".o", "o.", ".#", "#.", "##"].map((pair) => `${pair}right`);
    const above = ["..", "o.", "#.", "#o", "##"].map((pair) => `${pair}above`);
    assert.deepEqual([...pairs].sort(), [...right, ...above].sort());
    assert.deepEqual(Object.fromEntries(limits), { ".": 3, o: 1, "#": 2 });
    for (const rows of await levelsOf(out, 10)) assert.deepEqual(faultsIn(readRules(rules), rows), []);
  });
});

describe("an endless level over HTTP", () => {
  const server = useServer();
  const glyphsOf = ({ strips }) => strips.map(({ glyphs }) => glyphs);
  const draft = (text, body) => server.request("POST", "strips", { files: [{ name: "mine.lp", text }], ...body });

  it("is the same however it is fetched, and keeps the rules across the joins", async () => {
    const whole = glyphsOf(await server.call("POST", "sources/platformer/strips", { seed: 5, count: 12 }));
    const pieces = [];
    for (let after; pieces.length < 12;) {
      const answer = await server.call("POST", "sources/platformer/strips", { seed: 5, count: 3, after });
      pieces.push(...glyphsOf(answer));
      after = answer.after;
    }
    assert.deepEqual(pieces, whole);
    assert.deepEqual(glyphsOf(await resultOf(["strips", "platformer", "--seed", 5, "--count", 12])), whole);
    assert.deepEqual(faultsIn(readRules(bundledRules("platformer")), columnsOf(whole).reverse()), []);
  });

  it("obeys a changed rule at the next strip, and shows its facts and answer", async () => {
    const { after } = (await draft(`${ROW} at_least(a,1).`, { count: 4 })).body;
    const [strip] = (await draft(`${ROW} at_least(b,1).`, { after, debug: true })).body.strips;
    assert.deepEqual(strip, {
      number: 5,
      assets: ["b"],
      glyphs: "b",
      facts: "current(5). earlier(4..4).\ncontains_asset(tile(4,1),a).",
      answer: "contains_asset(tile(5,1),b).",
      answers: 1,
    });
  });

  it("starts again where nothing can follow, and refuses what is not a place", async () => {
    const { after } = (await draft(`${ROW} at_least(a,1).`, { count: 4 })).body;
    const [strip] = (await draft("#const height = 1. asset(a;b). compatible(b,b,right).", { after })).body.strips;
    assert.deepEqual([strip.number, strip.glyphs], [1, "b"]);
    assert.match((await draft(ROW, { after: { number: "four" } })).body.error, /"after" of an earlier answer/);
    assert.match((await server.request("POST", "sources/cave/strips", {})).body.error, /does not apply/);
  });

  it("keeps a specification that does not ground", async () => {
    await server.save("broken.lp", "asset(");
    assert.match((await server.request("POST", "sources/broken.lp/strips", {})).body.error, /broken\.lp:\d: error/);
    assert.equal((await server.call("GET", "sources/broken.lp/files")).files[0].text, "asset(");
  });
});

describe("a specification's outline", () => {
  const server = useServer();
  const outline = async (text) => {
    const { pieces } = await server.call("POST", "outline", { text });
    assert.equal(pieces.map((piece) => piece.text).join(""), text);
    return pieces;
  };
  const factsOf = async (text) => (await outline(text)).flatMap(({ facts }) => facts.map((fact) => fact.join(" ")));

  it("has the plain facts, with their pools spelt out", async () => {
    const text = `asset(a; b). %* asset(c). %* nested *% asset(d). *%
      compatible((a;b), a, % why
        (up;right)).
      glyph(a,"%;)"). range(1..3). asset(X) :- other(X). { asset(e) }. #const width = 3. a(1), b(2). flag.`;
    assert.deepEqual(await factsOf(text), [
      ...[
        "asset a",
        "asset b",
        "compatible a a up",
        "compatible a a right",
        "compatible b a up",
        "compatible b a right",
      ],
      ...['glyph a "%;)"', "range 1..3", "#const width 3"],
    ]);
  });

  it("leaves alone a knowledge base, what is unfinished, and pools of millions", async () => {
    for (const rest of ["knowledge_base.\nasset(b).", 'glyph(a,"x). asset(b).', "%* asset(b).", "asset(b)"])
      assert.deepEqual((await outline(`asset(a). ${rest}`)).at(-1), { kind: "rest", text: rest, facts: [] });
    assert.deepEqual(await factsOf(`asset(a). big(${Array(70).fill("(a;b)")}).`), ["asset a"]);
  });

  it("keeps every character of any text", async () => {
    const parts = ["a", "(", ")", ";", ",", ".", "..", '"', "\\", "%", "%*", "*%", "\n", " ", "é", ":-", "f(", ")."];
    let state = 7;
    const pick = () => parts[(state = (state * 48271) % 2147483647) % parts.length];
    for (let round = 0; round < 300; round++) await outline(Array.from({ length: 1 + (round % 24) }, pick).join(""));
  });
});
