#!/usr/bin/env node
// The same program is bundled twice. Only `mcp` gets the copy that has the MCP SDK inside, which starts
// that command much sooner and would slow every other one.
const bundle: string = process.argv[2] === "mcp" ? "./mcp.cjs" : "./cli.cjs";
require(bundle);
