import { Code, GitFork, Send, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { SamplePicture } from "../../content/picture";
import { linkTo } from "../../core/address";
import { api } from "../../core/api";
import { useResult } from "../../core/use-job";
import { isMember, useMe } from "../../core/workspace";
import { isCode } from "../../source/use-source";
import { Confirm } from "../../ui/dialog";
import { attempt } from "../../ui/toasts";

interface SourceCardProps {
  name: string;
  summary: string;
  isSaved?: boolean;
}

/** Only for bundled generators, which are known to be quick: nothing costly starts by itself. */
function Thumbnail({ source }: { source: string }) {
  const sample = useResult(["generate"], { kind: "generate", source }).job?.result;
  return (
    <div class="thumbnail">{sample && <SamplePicture sample={{ ...sample, name: `A sample of ${source}` }} />}</div>
  );
}

export function SourceCard({ name, summary, isSaved }: SourceCardProps) {
  const [isDeleting, setDeleting] = useState(false);
  const me = useMe();
  const isTeacher = me?.role === "admin" && me.workspaces.some(({ id, is_class }) => id === me.workspace && is_class);
  return (
    <li class="card source-card">
      {!isSaved && <Thumbnail source={name} />}
      <div class="row heading">
        <h3>
          <a href={linkTo("explore", { source: name })}>{name}</a>
        </h3>
        {(!isSaved || isCode(name)) && (
          <a
            class="button icon"
            title={isSaved ? "Edit" : "Read it, or make your own copy"}
            aria-label={`${isSaved ? "Edit" : "Fork"} ${name}`}
            href={linkTo("edit", { source: name })}
          >
            {isSaved ? <Code /> : <GitFork />}
          </a>
        )}
        {isSaved && isTeacher && (
          <button
            class="icon"
            title="Hand out to every student"
            aria-label={`Hand out ${name}`}
            onClick={() =>
              attempt(api("POST", `sources/${encodeURIComponent(name)}/hand-out`), "Every student has it now.")
            }
          >
            <Send />
          </button>
        )}
        {isSaved && isMember(me) && (
          <button class="icon" title="Delete" aria-label={`Delete ${name}`} onClick={() => setDeleting(true)}>
            <Trash2 />
          </button>
        )}
      </div>
      <p class="muted">{summary}</p>
      {isDeleting && (
        <Confirm
          title={`Delete ${name}?`}
          action="Delete"
          onConfirm={() => attempt(api("DELETE", `sources/${encodeURIComponent(name)}`))}
          onClose={() => setDeleting(false)}
        >
          Every version of it goes. Its runs keep their own copies, and still open.
        </Confirm>
      )}
    </li>
  );
}
