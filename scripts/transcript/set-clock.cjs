// Preloaded into a relay, so that recorded signatures are fresh again.
const { readFileSync } = require("node:fs");

Date.now = () => Number(readFileSync(process.env.CLOCK_FILE, "utf8"));
