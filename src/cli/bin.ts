#!/usr/bin/env node
import { runBundle } from "./code-cache.js";

// The same program is bundled twice. Only `mcp` gets the copy that has the MCP SDK inside, which starts
// that command much sooner and would slow every other one.
runBundle(process.argv[2] === "mcp" ? "mcp.cjs" : "cli.cjs");
