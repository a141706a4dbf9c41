// Library: the workspace's sources, the bundled generators, and kept samples.
import { usePolled } from "../../core/api";
import type { SavedSource } from "../../core/types";
import "./library.css";
import { linkTo } from "../../core/address";
import { formatTime } from "../../core/format";
import type { Page } from "../../core/page";
import { useLive } from "../../core/socket";
import { ImportButtons } from "../../import/import";
import { ForMembers } from "../../ui/for-members";
import { Notice } from "../../ui/notice";
import { changedSources } from "../edit/stored-drafts";
import { KeptSamples } from "./kept";
import { NewSourceButtons } from "./new-source";
import { SourceCard } from "./source-card";

function summaryOf({ version, saved, connections, is_running }: SavedSource): string {
  const program = is_running ? "Connected" : "Not running";
  return `${connections ? program : `Version ${version}`} · ${formatTime(saved)}`;
}

function LibraryView() {
  const live = useLive("sources");
  // A program that stops says nothing, so it is asked after.
  const polled = usePolled(live.data?.saved.some(({ connections }) => connections) ? "sources" : undefined).data;
  const { data, error } = live;
  const latest = (source: SavedSource) =>
    polled?.saved.find(({ name, hash }) => name === source.name && hash === source.hash) ?? source;
  const isGone = (reference: string) =>
    data && ![...data.saved, ...data.bundled].some(({ name }) => name === reference.replace(/@\d+$/, ""));
  const orphans = changedSources().filter(isGone);
  return (
    <div class="sheet">
      <div class="row">
        <h1>Library</h1>
        <span class="push" />
        <ForMembers>
          <ImportButtons />
          <NewSourceButtons />
        </ForMembers>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {orphans.map((source) => (
        <Notice key={source} tone="warning">
          {source} has been deleted, but this browser has <a href={linkTo("edit", { source })}>your unsaved changes</a>.
        </Notice>
      ))}
      <section class="stack">
        <h2>Your sources</h2>
        {data?.saved.length === 0 && (
          <p class="muted">
            None yet. Choose New to write one, copy one of those below, or drop files of levels on this page.
          </p>
        )}
        <ul class="source-cards">
          {data?.saved.map((source) => (
            <SourceCard key={source.name} name={source.name} summary={summaryOf(latest(source))} isSaved />
          ))}
        </ul>
      </section>
      <section class="stack">
        <h2>Bundled generators</h2>
        <ul class="source-cards">
          {data?.bundled.map(({ name, summary }) => (
            <SourceCard key={name} name={name} summary={summary} />
          ))}
        </ul>
      </section>
      <KeptSamples />
    </div>
  );
}

export const libraryPage: Page = { name: "library", title: "Library", View: LibraryView };
