// The forms read and write the plain facts in a specification's text. All else in it stays exactly as it was typed.

/** A predicate's name, then its arguments as they are written. */
export type Fact = [name: string, ...terms: string[]];

interface Statement {
  start: number;
  end: number;
  facts: Fact[];
}

export interface Facts {
  /** The arguments of each fact with this name and, if given, this many of them. */
  of: (name: string, arity?: number) => string[][];
  /** Puts `added` where the first dropped fact was, or else after the last of their kind. */
  change: (isDropped: (fact: Fact) => boolean, ...added: Fact[]) => void;
  /** Replaces the facts that begin like this. With no `rest`, it removes them. */
  set: (start: Fact, ...rest: string[]) => void;
}

const STRING = /"(?:[^"\\\n]|\\.)*"/g;
const TOKEN = new RegExp(`${STRING.source}|%\\*[^]*?\\*%|%.*|\\.\\.|\\S`, "g");

function splitAt(separator: string, text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    depth += Number(token === "(") - Number(token === ")");
    if (token === separator && depth === 0) parts.push("");
    else if (!token.startsWith("%")) parts.push(`${parts.pop()}${token}`);
  }
  return parts;
}

/** A pool, such as (air; coin), stands for each of its members. */
function expand([first, ...rest]: string[]): string[][] {
  if (first === undefined) return [[]];
  const members = /^\(.*;.*\)$/.test(first) ? splitAt(";", first.slice(1, -1)) : [first];
  return members.flatMap((member) => expand(rest).map((others) => [member, ...others]));
}

function factsIn(statement: string): Fact[] {
  const [, name, inside] = /^([a-z]\w*)\s*\(([^]*)\)\s*\.$/.exec(statement) ?? [];
  if (!name || !inside || /[:|{]/.test(inside.replace(STRING, ""))) return [];
  return splitAt(";", inside).flatMap((terms) => expand(splitAt(",", terms)).map((each): Fact => [name, ...each]));
}

/** Those that come before a pasted knowledge base. */
function statementsIn(text: string): Statement[] {
  const statements: Statement[] = [];
  let start: number | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("%")) continue;
    start ??= index;
    if (token !== ".") continue;
    const statement = text.slice(start, index + 1);
    if (statement === "knowledge_base.") break;
    statements.push({ start, end: index + 1, facts: factsIn(statement) });
    start = undefined;
  }
  return statements;
}

const write = (facts: Fact[]) => facts.map(([name, ...terms]) => `${name}(${terms.join(",")}).`).join(" ");

function rewrite(text: string, statements: Statement[], isDropped: (fact: Fact) => boolean, added: Fact[]): string {
  const touched = statements.filter(({ facts }) => facts.some(isDropped));
  if (touched.length === 0) {
    const kin = statements.filter(({ facts }) => facts[0]?.[0] === added[0]?.[0]);
    const after = (kin.at(-1) ?? statements.at(-1))?.end ?? text.length;
    const place = after + (/^[ \t]*(%(?!\*).*)?/.exec(text.slice(after))?.[0].length ?? 0);
    return added.length > 0 ? `${text.slice(0, place)}\n${write(added)}${text.slice(place)}` : text;
  }
  return touched.reduceRight((changed, { start, end, facts }, index) => {
    const kept = write([...facts.filter((fact) => !isDropped(fact)), ...(index === 0 ? added : [])]);
    const before = changed.slice(0, start);
    const after = changed.slice(end);
    return before + kept + (kept ? after : after.replace(/(^|\n)$/.test(before) ? /^ *\n?/ : /^ */, ""));
  }, text);
}

export function readFacts(text: string, onChange: (text: string) => void): Facts {
  const statements = statementsIn(text);
  const all = statements.flatMap(({ facts }) => facts);
  const change: Facts["change"] = (isDropped, ...added) => onChange(rewrite(text, statements, isDropped, added));
  return {
    of: (name, arity) =>
      all
        .filter((fact) => fact[0] === name && fact.length - 1 === (arity ?? fact.length - 1))
        .map((fact) => fact.slice(1)),
    change,
    set: (start, ...rest) =>
      change(
        (fact) =>
          start.every((term, index) => fact[index] === term) &&
          (rest.length === 0 || fact.length === start.length + rest.length),
        ...(rest.length > 0 ? [[...start, ...rest] satisfies Fact] : []),
      ),
  };
}

export const quote = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
export const unquote = (term = "") => term.replace(/^"|"$/g, "").replace(/\\(.)/g, "$1");

/** What a person typed, as a name that the solver takes. It is empty if there is no letter to begin with. */
export const toName = (typed: string) =>
  typed
    .normalize("NFD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/\W+/g, "_")
    .replace(/^[^a-z]+|_$/g, "");

export const assetsOf = (facts: Facts) => [...new Set(facts.of("asset", 1).map(([name = ""]) => name))];

/** The last argument of the fact that begins with these. */
export const valueOf = (facts: Facts, name: string, ...start: string[]) =>
  facts
    .of(name, start.length + 1)
    .find((terms) => start.every((term, index) => terms[index] === term))
    ?.at(-1);

export function pictureOf(facts: Facts, asset: string): string | undefined {
  const picture = unquote(valueOf(facts, "picture", asset));
  return picture.startsWith("data:image/") ? picture : undefined;
}
