// A stand-in for `zulu serve`, from a description of its protocol. Each turn reads the inbox through the configured
// MCP server, and writes what it was asked and what it read to turns.jsonl in the folder that it was given.
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const { mcpServers } = JSON.parse(readFileSync(join(process.env.HOME, ".comate/mcp.json"), "utf8"));
const client = new Client({ name: "zulu", version: "0" });
await client.connect(new StdioClientTransport({ ...mcpServers.postbook, env: process.env }));

createServer(async (request, response) => {
  if (request.url === "/health") return response.end("{}");
  const body = await json(request);
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" }).write("data: not JSON\n\n");
  const { content } = await client.callTool({ name: "inbox", arguments: {} });
  appendFileSync(join(body.cwd, "turns.jsonl"), `${JSON.stringify({ ...body, inbox: content[0].text })}\n`);
  send("partial-message-elements", { elements: [{ children: [{ type: "TEXT", content: "I have \x1b[2Jread it" }] }] });
  send("conversation-status", { conversationInfo: { id: "first", status: "Completed" } });
  response.end();
}).listen(Number(process.argv[process.argv.indexOf("--port") + 1]), "127.0.0.1");
