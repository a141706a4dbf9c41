// The forms read and write the plain facts in a specification's text. All else in it stays exactly as it was typed.
import { useRef } from "preact/hooks";
import { useRequest } from "../../../core/api";
import type { Fact, RulePiece } from "../../../core/types";

export interface Facts {
  /** Until it is, these are the facts of an earlier text, and cannot be changed. */
  isCurrent: boolean;
  error?: string;
  /** The arguments of each fact with this name and, if given, this many of them. */
  of: (name: string, arity?: number) => string[][];
  /** Puts `added` where the first dropped fact was, or else after the last of their kind. */
  change: (isDropped: (fact: Fact) => boolean, ...added: Fact[]) => void;
  /** Makes several changes as one step. */
  together: (changes: () => void) => void;
  /** Replaces the facts that begin like this. With no `rest`, it removes them. */
  set: (start: Fact, ...rest: string[]) => void;
}

const space = (text: string): RulePiece => ({ kind: "space", text, facts: [] });
const textOf = (pieces: RulePiece[]) => pieces.map(({ text }) => text).join("");

const spell = ([name, ...terms]: Fact) =>
  name === "#const" ? `#const ${terms.join(" = ")}.` : `${name}(${terms.join(",")}).`;

const statementsOf = (facts: Fact[]) =>
  facts.flatMap((fact): RulePiece[] => [space(" "), { kind: "statement", text: spell(fact), facts: [fact] }]).slice(1);

/** On a line of their own, after the last of their kind and any comment beside that. */
function append(pieces: RulePiece[], added: Fact[]): RulePiece[] {
  const kin = pieces.findLastIndex(({ facts }) => facts[0]?.[0] === added[0]?.[0]);
  const last = kin >= 0 ? kin : pieces.findLastIndex(({ kind }) => kind === "statement");
  const isBeside = ({ kind, text }: RulePiece) => kind === "comment" || (kind === "space" && !text.includes("\n"));
  const next = pieces.findIndex((piece, index) => index > last && !isBeside(piece));
  return pieces.toSpliced(next >= 0 ? next : pieces.length, 0, space("\n"), ...statementsOf(added));
}

function rewrite(pieces: RulePiece[], isDropped: (fact: Fact) => boolean, added: Fact[]): RulePiece[] {
  const first = pieces.findIndex(({ facts }) => facts.some(isDropped));
  if (first < 0) return added.length > 0 ? append(pieces, added) : pieces;
  const changed: RulePiece[] = [];
  let followsGap = false;
  for (const [index, piece] of pieces.entries()) {
    let kept = [piece];
    if (piece.facts.some(isDropped)) {
      kept = statementsOf([...piece.facts.filter((fact) => !isDropped(fact)), ...(index === first ? added : [])]);
    } else if (followsGap && piece.kind === "space") {
      const isLineStart = changed.at(-1)?.text.endsWith("\n") ?? true;
      kept = [space(piece.text.replace(isLineStart ? /^ *\n?/ : /^ */, ""))];
    }
    followsGap = kept.length === 0;
    changed.push(...kept.filter(({ text }) => text));
  }
  return changed;
}

/** The server reads the text. What a form writes is known already, so that the next change need not wait for it. */
export function useFacts(text: string, onChange: (text: string) => void): Facts {
  const known = useRef<{ text?: string; pieces: RulePiece[] }>({ pieces: [] });
  const { data, error, isLoading } = useRequest(known.current.text === text ? undefined : "outline", { text });
  if (data && !isLoading) known.current = { text, pieces: data.pieces };
  const isCurrent = known.current.text === text;
  const all = known.current.pieces.flatMap(({ facts }) => facts);
  let isGathering = false;
  const change: Facts["change"] = (isDropped, ...added) => {
    if (!isCurrent) return;
    const pieces = rewrite(known.current.pieces, isDropped, added);
    known.current = { text: textOf(pieces), pieces };
    if (!isGathering) onChange(textOf(pieces));
  };
  const together = (changes: () => void) => {
    isGathering = true;
    changes();
    isGathering = false;
    if (isCurrent) onChange(textOf(known.current.pieces));
  };
  return {
    isCurrent,
    error,
    of: (name, arity) =>
      all
        .filter((fact) => fact[0] === name && fact.length - 1 === (arity ?? fact.length - 1))
        .map((fact) => fact.slice(1)),
    change,
    together,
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
