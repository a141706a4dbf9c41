import { Bug, Dices, Pause, Play } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { changeView, type Query } from "../../../core/address";
import type { Strip } from "../../../core/types";
import { Sliders } from "../../../source/sliders";
import { settingsToQuery, typedSettings } from "../../../source/use-source";
import { Empty, Notice } from "../../../ui/notice";
import { assetsOf, pictureOf, type Facts } from "./facts";
import { LiveLevel, StripDebug } from "./live-level";
import { useEndless, type Order } from "./use-endless";

interface LivePanelProps {
  rules: Order["rules"];
  query: Query;
  facts: Facts;
  onProblem: (message?: string) => void;
  /** What begins its bar. */
  children: ComponentChildren;
}

export function LivePanel({ rules, query, facts, onProblem, children }: LivePanelProps) {
  const [isRunning, setRunning] = useState(!matchMedia("(prefers-reduced-motion)").matches);
  const [debug, setDebug] = useState(false);
  const [seed, setSeed] = useState(1);
  const [clicked, setClicked] = useState<Strip>();
  const settingsPart = Object.fromEntries(Object.entries(query).filter(([name]) => name.startsWith("set.")));
  const { level, error } = useEndless({ rules, query: settingsPart, seed, debug }, isRunning);
  useEffect(() => onProblem(error), [onProblem, error]);
  const chosen = debug && !isRunning ? level?.strips.find((strip) => strip === clicked) : undefined;
  const explained = chosen ?? level?.strips.at(-1);
  const parameters =
    level?.parameters.filter(({ name }) => name !== (level.build === "upward" ? "height" : "width")) ?? [];
  const choose = (strip: Strip) => {
    setClicked(strip);
    if (debug) setRunning(false);
  };
  return (
    <>
      <div class="row">
        {children}
        <button class="push" onClick={() => setRunning(!isRunning)}>
          {isRunning ? <Pause /> : <Play />} {isRunning ? "Pause" : "Play"}
        </button>
        <button onClick={() => setSeed(seed + 1)}>
          <Dices /> Start again
        </button>
        <button aria-pressed={debug} onClick={() => setDebug(!debug)}>
          <Bug /> Debug
        </button>
      </div>
      {level && (
        <div class={error ? "live-stage stopped" : "live-stage"}>
          <LiveLevel
            key={seed}
            level={level}
            pictures={Object.fromEntries(assetsOf(facts).map((asset) => [asset, pictureOf(facts, asset)]))}
            chosen={chosen}
            onChoose={choose}
          />
        </div>
      )}
      {!level && !error && <Empty title="Solving the first strips…" />}
      <p class="muted" hidden={!level}>
        {error
          ? "It has stopped, and goes on when the rules are mended."
          : `A rule that you change takes effect at the next strip.${debug ? " Click a strip to see how it was made." : ""}`}
      </p>
      {level?.notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      <Sliders
        parameters={parameters}
        settings={typedSettings(query, parameters)}
        onChange={(changes) => changeView(settingsToQuery(changes))}
      />
      {debug && explained && <StripDebug strip={explained} />}
    </>
  );
}
