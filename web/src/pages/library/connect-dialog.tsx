// Connecting a generator that runs elsewhere: its client, an example, and a link that works.
import { Download, Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { CopyField } from "../../account/secret";
import { linkTo } from "../../core/address";
import { api } from "../../core/api";
import { shellWord } from "../../core/command";
import { useLive } from "../../core/socket";
import { Dialog } from "../../ui/dialog";
import { Segmented } from "../../ui/segmented";
import { attempt } from "../../ui/toasts";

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

# Return rows or a Dictionary of cells, or paint a TileMapLayer.
func generate(level_seed: int):
    ...`,
    start: undefined,
  },
  "LuaJIT and LÖVE": {
    file: "rangefinder.lua",
    code: `local rf = require("rangefinder")

local wall_chance = 0.3
rf.tunable("wall_chance", 0.0, 0.6)

function generate(seed)
  ... -- return rows of cells
end

rf.run()`,
    start: "rangefinder connect mine.lua --server",
  },
};

type Language = keyof typeof CLIENTS;
const LANGUAGES = (Object.keys(CLIENTS) as Language[]).map((value) => ({ value, label: value }));

function Programs() {
  const programs = useLive("sources").data?.saved.filter(({ connections }) => connections) ?? [];
  return (
    <div class="row" role="status">
      4. {programs.length > 0 ? "Open it." : "It dials out to this server, and appears here."}
      {programs.map(({ name }) => (
        <a key={name} class="button" href={linkTo("explore", { source: name })}>
          Explore {name}
        </a>
      ))}
    </div>
  );
}

export function ConnectDialog({ onClose }: { onClose: () => void }) {
  const [language, setLanguage] = useState<Language>("Python");
  const [link, setLink] = useState<string>();
  const { file, code, start } = CLIENTS[language];
  const makeLink = async () =>
    setLink((await api("POST", "tokens", { name: `A program in ${language}`, for_program: true })).link);
  return (
    <Dialog title="Connect a generator that runs elsewhere" isWide onClose={onClose}>
      <Segmented label="Language" value={language} options={LANGUAGES} onChange={setLanguage} />
      <div class="row">
        1. Put the client beside your code.
        <a class="button" href={`api/clients/${file}`} download>
          <Download /> {file}
        </a>
      </div>
      <p>2. Mark your generator and its parameters.</p>
      <pre class="listing">{code}</pre>
      <div class="row">
        3. {start ? "Run it with a link to this server." : "Paste a link to this server into that node."}
        {link ? (
          <span class="muted">It lets one program connect, until you revoke it on People.</span>
        ) : (
          <button class="primary" onClick={() => attempt(makeLink())}>
            <Link /> Make a link
          </button>
        )}
      </div>
      {link && <CopyField label="What to run" text={start ? `${start} ${shellWord(link)}` : link} />}
      <Programs />
    </Dialog>
  );
}
