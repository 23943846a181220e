import { render } from "preact";
import { watchKeyInLink } from "./data/access.js";
import { watchAddress } from "./data/route.js";
import { App } from "./shell/app.js";
import { applyTheme } from "./shell/theme.js";

// The key leaves the address before anything reads that as a route.
watchKeyInLink();
watchAddress();
applyTheme();
render(<App />, document.getElementById("app") as HTMLElement);
