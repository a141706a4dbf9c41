// The ways to bring a generator: write one here, or connect one that runs elsewhere.
import { Download, Plug, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { linkTo } from "../../core/address";
import { useMe } from "../../core/workspace";
import { Dialog } from "../../ui/dialog";
import { Segmented } from "../../ui/segmented";

const TEMPLATES = [
  { file: "generator.lua", title: "A generator in Lua", help: "The quickest start, with a fast toolkit for grids." },
  { file: "generator.c", title: "A generator in C", help: "For the most samples a second." },
  {
    file: "rules.lp",
    title: "Assets and rules",
    help: "No programming: tick what may stand where, and watch levels appear.",
  },
  { file: "metrics.lua", title: "Metrics in Lua", help: "To add to any source, level files included." },
  { file: "blend.mix", title: "A mix", help: "Several generators or settings as one, with a slider for each weight." },
];

const CLIENTS = {
  Python: {
    file: "rangefinder.py",
    code: `import random
import rangefinder as rf

@rf.generator(wall_chance=(0.0, 0.6))
def scatter(wall_chance=0.3):
    return [[random.random() < wall_chance for x in range(40)] for y in range(40)]

rf.run()`,
    start: "python3 mine.py",
  },
  JavaScript: {
    file: "rangefinder.mjs",
    code: `import { run } from "./rangefinder.mjs";

const forty = (make) => Array.from({ length: 40 }, make);
run({
  parameters: { wall_chance: { default: 0.3, min: 0, max: 0.6 } },
  generate: ({ wall_chance }) => forty(() => forty(() => Math.random() < wall_chance)),
});`,
    start: "node mine.mjs",
  },
  "C# and Unity": {
    file: "Rangefinder.cs",
    code: `[Tunable(MinValue: 0f, MaxValue: 0.6f)]
public float wallChance = 0.3f;

[Generator]
public bool[,] MakeMap() { ... }

// In Unity, add the Rangefinder component beside yours. Anywhere else:
static void Main(string[] words) { Rangefinder.Run(words, new Mine()); }`,
    start: "mono mine.exe",
  },
  Godot: {
    file: "rangefinder.gd",
    code: `# Add a Rangefinder node as a child of this one.
@export_range(0.0, 0.6) var wall_chance := 0.3

func generate() -> Array:
    ...`,
    start: undefined,
  },
};

function ConnectDialog({ onClose }: { onClose: () => void }) {
  const [language, setLanguage] = useState<keyof typeof CLIENTS>("Python");
  const { file, code, start } = CLIENTS[language];
  const link = `${useMe()?.link}#token=YOUR_TOKEN`;
  const languages = Object.keys(CLIENTS) as (keyof typeof CLIENTS)[];
  return (
    <Dialog title="Connect a generator that runs elsewhere" isWide onClose={onClose}>
      <Segmented
        label="Language"
        value={language}
        options={languages.map((value) => ({ value, label: value }))}
        onChange={setLanguage}
      />
      <div class="row">
        1. Put the client beside your code.
        <a class="button" href={`api/clients/${file}`} download>
          <Download /> {file}
        </a>
      </div>
      <p>2. Mark your generator and its parameters.</p>
      <pre class="listing">{code}</pre>
      <p>
        3. {start ? "Run it with" : "Paste into that node"} this server’s link. Your token comes from{" "}
        <a href={linkTo("people")}>People</a>. It dials out, and appears in this library.
      </p>
      <pre class="listing">{start ? `${start} '${link}'` : link}</pre>
    </Dialog>
  );
}

export function NewSourceButtons() {
  const [open, setOpen] = useState<"templates" | "clients">();
  const close = () => setOpen(undefined);
  return (
    <>
      <button onClick={() => setOpen("clients")}>
        <Plug /> Connect a program
      </button>
      <button class="primary" onClick={() => setOpen("templates")}>
        <Plus /> New
      </button>
      {open === "clients" && <ConnectDialog onClose={close} />}
      {open === "templates" && (
        <Dialog title="Start from a template" onClose={close}>
          {TEMPLATES.map(({ file, title, help }) => (
            <a key={file} class="card template" href={linkTo("edit", { template: file })}>
              <strong>{title}</strong>
              <span class="muted">{help}</span>
            </a>
          ))}
        </Dialog>
      )}
    </>
  );
}
