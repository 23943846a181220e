import { render } from "preact";
import { watchKeyInLink } from "./data/access.js";
import { watchAddress } from "./data/route.js";
import { guardUnsavedDrafts } from "./data/use-draft.js";
import { App } from "./shell/app.js";
import { applyTheme } from "./shell/theme.js";
import { anchorToPointer } from "./ui/pointer-anchor.js";
import { revealUnseenCharacters } from "./ui/unseen.js";

// The key leaves the address before anything reads that as a route.
watchKeyInLink();
watchAddress();
applyTheme();
guardUnsavedDrafts();
revealUnseenCharacters();
anchorToPointer();
render(<App />, document.getElementById("app") as HTMLElement);
