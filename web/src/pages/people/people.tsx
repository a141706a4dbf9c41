// People: the workspace and who is in it, what is running, and one's own account.
import "./people.css";
import type { Page } from "../../core/page";
import { useMe } from "../../core/workspace";
import { AccountSection } from "./account";
import { ActivitySection } from "./activity";
import { WorkspaceSection } from "./workspace";

function People() {
  const me = useMe();
  if (!me) return null;
  return (
    <div class="sheet people">
      <h1>People</h1>
      <WorkspaceSection me={me} />
      <ActivitySection />
      <AccountSection me={me} />
    </div>
  );
}

export const peoplePage: Page = { name: "people", title: "People", View: People, isHidden: true, isPrivate: true };
