// Nothing outside a scratch folder is touched.
import { dashboard } from "./demo/options.mjs";

const { show } = await import(dashboard ? "./demo/team.mjs" : "./demo/handoff.mjs");
await show();
