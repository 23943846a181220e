// Preloaded into a command, to report its peak memory in MB on descriptor 3.
process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS / 1024)));
