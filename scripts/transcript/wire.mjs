import { spawn } from "node:child_process";
import { createPrivateKey, sign } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { POSTBOOK } from "../scratch.mjs";

export async function startRelay(domain, env) {
  const args = [POSTBOOK, "relay", "--port", "0", "--domain", domain, "--json"];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  const [line] = await once(createInterface(child.stdout), "line");
  return { url: JSON.parse(line).url, stop: () => child.kill() && closed };
}

/** Takes a request, and gives a response, in the transcript's form. */
export async function exchange(origin, { method, path, headers, body }) {
  const response = await fetch(origin + path, { method, headers, body: body && Buffer.from(body), redirect: "manual" });
  return { status: response.status, content_type: response.headers.get("content-type"), body: await response.text() };
}

export function signedBy({ sign_priv: d, sign_pub: x }, text) {
  const key = createPrivateKey({ key: { kty: "OKP", crv: "Ed25519", d, x }, format: "jwk" });
  return sign(null, Buffer.from(text), key).toString("base64url");
}

/** Names and types, without values. A list shows each shape that it holds once. */
export function shapeOf(value) {
  if (Array.isArray(value)) return `[${[...new Set(value.map(shapeOf))].sort()}]`;
  if (typeof value !== "object" || value === null) return typeof value === "boolean" ? String(value) : typeof value;
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${key}:${shapeOf(value[key])}`)}}`;
}
