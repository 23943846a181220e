import { join, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { RELAY_LIMITS } from "../../api/relay/limits.js";
import type { RelayOptions } from "../../api/relay/server.js";
import { PostbookError } from "../../errors.js";
import { homePath } from "../../machine/paths.js";
import { stopSignal } from "../../machine/programs.js";
import { isDomain } from "../../sealed/address.js";
import { duration, host, port } from "../arguments.js";
import { subcommand } from "../help.js";
import { show } from "../perform.js";
import { accent } from "../render/style.js";

const DEFAULT_PORT = 8790;
const SMALLEST_BYTES = 1024;
/** A fetch answers with a hundred envelopes in one string, which has to fit in memory. */
const LARGEST_BYTES = 1_048_576;

interface Flags extends Pick<RelayOptions, "port" | "host" | "domain" | "maxBytes" | "ipHeader"> {
  db?: string;
  staleAfter?: number;
  trustProxy?: string;
}

function domain(value: string): string {
  if (isDomain(value.toLowerCase())) return value.toLowerCase();
  throw new InvalidArgumentError("Write a host, or host:port, with no scheme: post.example.com.");
}

function bytes(value: string): number {
  if (/^\d+$/.test(value) && Number(value) >= SMALLEST_BYTES && Number(value) <= LARGEST_BYTES) return Number(value);
  throw new InvalidArgumentError(`Write a number from ${SMALLEST_BYTES} to ${LARGEST_BYTES}.`);
}

async function relay({ db, staleAfter, ...flags }: Flags, command: Command): Promise<void> {
  if (flags.ipHeader && !flags.trustProxy)
    throw new PostbookError("invalid_input", "Anyone could send the header in --ip-header.", "Add --trust-proxy.");
  const signalled = stopSignal();
  const { startRelay } = await import("../../api/relay/server.js");
  const running = await startRelay({
    ...flags,
    db: resolve(db ?? join(homePath(), "relay.db")),
    staleSeconds: staleAfter,
  });
  show(
    command,
    { url: running.url, domain: running.domain },
    ({ url, domain }) => `The relay for addresses @${domain} is listening at\n  ${accent(url)}\nCtrl-C stops it.`,
  );
  await signalled;
  await running.stop();
}

export function addRelayCommand(program: Command): void {
  subcommand(
    program,
    "relay",
    "Run a relay, which holds sealed mail until it is picked up",
    "postbook relay",
    "postbook relay --domain post.example.com --trust-proxy   # behind a TLS proxy",
  )
    .option("--port <n>", "0 takes any that is free", port, DEFAULT_PORT)
    .option("--domain <domain>", "what follows the @ in its addresses (default: 127.0.0.1:PORT)", domain)
    .option("--host <address>", "where to listen (default: 127.0.0.1)", host)
    .option("--db <file>", "its database (default: relay.db in the Postbook home)")
    .addOption(
      program
        .createOption("--trust-proxy [addresses]", "believe X-Forwarded-For from these proxies")
        .preset("loopback"),
    )
    .option("--ip-header <name>", "believe this header from them instead, such as cf-connecting-ip")
    .option("--max-bytes <n>", "the largest envelope", bytes, RELAY_LIMITS.envelopeBytes)
    .option("--stale-after <duration>", "when a silent endpoint is shown as stale (default: 15m)", duration)
    .action(relay);
}
