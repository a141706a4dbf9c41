// The places in the top bar, in order. A new page is a folder in pages/ and a line here.
import { checkPage } from "./pages/check/check";
import { comparePage } from "./pages/compare/compare";
import { discoverPage } from "./pages/discover/discover";
import { editPage } from "./pages/edit/edit";
import { explorePage } from "./pages/explore/explore";
import { libraryPage } from "./pages/library/library";
import { mapPage } from "./pages/map/map";
import { peoplePage } from "./pages/people/people";
import { runsPage } from "./pages/runs/runs";
import { steerPage } from "./pages/steer/steer";
import { worldsPage } from "./pages/worlds/worlds";
import type { Page } from "./core/page";

// prettier-ignore
export const PAGES: [Page, ...Page[]] = [
  explorePage,
  steerPage,
  comparePage,
  worldsPage,
  mapPage,
  libraryPage,
  runsPage,
  checkPage,
  editPage,
  discoverPage,
  peoplePage,
];
