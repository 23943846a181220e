import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { TOOLS } from "../../scripts/install-tools.mjs";
import { HANDOFF, sandbox } from "../support/sandbox.js";
import { serve } from "../support/server.js";
import { describeWithTool, withTools } from "../support/tools.js";

const CLIENT = `import createClient from "openapi-fetch";
import type { paths } from "./api.js";
declare const process: { argv: string[] };
const [baseUrl, key] = process.argv.slice(2);
const api = createClient<paths>({ baseUrl, headers: { authorization: "Bearer " + key } });
const sent = await api.POST("/api/v1/messages", { body: { to: ["alice"], body: "Hello" } });
const read = await api.GET("/api/v1/messages/{id}", { params: { path: { id: sent.data!.id } } });
const refused = await api.POST("/api/v1/send", { body: { to: ["nobody"], body: "Hello" } });
const csv = await api.GET("/api/v1/export", { params: { query: { format: "csv" } }, parseAs: "text" });
const plan = await api.POST("/api/v1/harnesses/install", { body: { harness: "cursor", dry_run: true } });
// @ts-expect-error A result has only the fields that it has.
sent.data?.nonsense;
console.log(JSON.stringify([read.data?.messages[0]?.body, refused.error?.error.code, csv.data?.includes("Hello"), plan.data?.changes.length]));
`;

async function described() {
  const box = sandbox();
  const cwd = box.repository("shop");
  const bus = await box.bus({ agents: ["alice", "bob"], cwd });
  const server = await serve(box);
  return { box, cwd, bus, server, document: await server.call(undefined, "GET /openapi.json") };
}

test("every route has a result, every POST a body, and what the director can read fits its schema", async () => {
  const { cwd, bus, server, document } = await described();
  const [alice, bob] = ["alice", "bob"].map((name) => bus.as(name, { cwd }));
  await bus.defineTeam({ name: "crew", slots: [{ name: "carol", role: "tester" }] });
  await alice.reserve({ paths: ["a.ts"], reason: "Mine" });
  await bob.reserve({ paths: ["a.ts"], queue: true });
  await alice.boardWrite({ key: "plan", value: "Ship" });
  await alice.request({ to: "director", topic: "May I ship?" });
  const { id } = await alice.handoff({ to: "bob", ...HANDOFF });
  await bob.reply({ id, body: "Shipped", outcome: "done" });

  const given = { id, query: "ship" };
  const answers = [];
  for (const [path, { parameters: inPath, ...methods }] of Object.entries(document.paths)) {
    for (const [method, { requestBody, responses, parameters, security }] of Object.entries(methods)) {
      expect([path, !!requestBody, Object.keys(responses[200].content).length > 0]).toEqual([
        path,
        method === "post",
        true,
      ]);
      const needed = [...inPath, ...parameters].filter(({ required }) => required).map(({ name }) => name);
      const isJson = "application/json" in responses[200].content;
      if (
        method !== "get" ||
        !isJson ||
        inPath.length > 0 ||
        !security[0]?.director ||
        needed.some((name) => !given[name])
      )
        continue;
      const query = new URLSearchParams(needed.map((name) => [name, given[name]]));
      const response = await server.fetch(server.key, `GET ${path.replace("/api/v1", "")}?${query}`);
      answers.push({ path, ok: response.ok, body: await response.json() });
    }
  }
  // Compiling blocks this process for longer than the server keeps an idle connection, so it comes after every request.
  const ajv = new Ajv({ strict: false }).addSchema(document, "api");
  for (const { path, ok, body } of answers) {
    const pointer = `api#/paths/${path.replaceAll("/", "~1")}/get/responses/${ok ? 200 : "default"}/content/application~1json/schema`;
    ajv.validate({ $ref: pointer }, body);
    expect([path, ajv.errors]).toEqual([path, null]);
  }
  expect(answers.filter(({ ok }) => ok).length).toBeGreaterThan(20);
});

describeWithTool("openapi-typescript", "a generated client", () => {
  test("compiles strictly, and works", async () => {
    const { box, server, document } = await described();
    const cwd = withTools(box).folder("client");
    symlinkSync(join(TOOLS, "node_modules"), join(cwd, "node_modules"));
    writeFileSync(join(cwd, "api.json"), JSON.stringify(document));
    writeFileSync(join(cwd, "client.mts"), CLIENT);
    const compile =
      "openapi-typescript api.json -o api.d.ts > /dev/null && tsc --strict --module nodenext --target es2022 client.mts";
    const ran = await box.shell(`${compile} && node client.mjs ${server.origin} ${server.key}`, { cwd });
    expect(ran).toEqual({ status: 0, stdout: '["Hello","unknown_agent",true,1]\n', stderr: "" });
  });
});
