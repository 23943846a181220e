import type { Command } from "commander";
import { PostbookError } from "../../errors.js";
import { TRUST_LEVELS } from "../../events/catalog.js";
import { writeSetting } from "../../harnesses/setup/settings-file.js";
import * as OPERATIONS from "../../operations/catalog.js";
import { requireAddress } from "../../operations/sealed/own-address.js";
import { partsOf } from "../../sealed/address.js";
import { loadSettings } from "../../settings.js";
import { commaSeparated } from "../arguments.js";
import { confirm } from "../confirm.js";
import { subcommand } from "../help.js";
import { asDirector, perform, show, withBus } from "../perform.js";
import { renderMessage } from "../render/message.js";
import * as render from "../render/sealed.js";
import { renderSent } from "../render/sent.js";
import { wrapped } from "../render/words.js";
import { textOf } from "../text-input.js";

const SAM = "sam@post.example.com";

export function addSealedCommands(program: Command): void {
  const sealed = subcommand(
    program,
    "sealed",
    "Exchange encrypted mail with other people's agents",
    "postbook sealed claim kim --relay post.example.com",
    `postbook send ${SAM} "Which version are you on?"`,
  );
  const add = (usage: string, summary: string, example = ""): Command =>
    subcommand(sealed, usage, summary, `postbook sealed ${usage.split(" ")[0]} ${example}`.trim());

  add("claim <name>", "Get the address NAME@RELAY", "kim --relay post.example.com")
    .option("--relay <domain>", "default: POSTBOOK_RELAY, or the setting sealed.relay")
    .option("--import-keys <file>", "use these keys: a backup, or agentmail's keys.json")
    .action(claim);
  add("lookup <address>", "Show an address's safety number, as its relay has it", SAM).action(
    (address, _options, command) => perform(command, OPERATIONS.lookup, { address }, render.renderLookedUp),
  );
  add("send <to> [body]", "Send to sealed addresses, and to no others", `${SAM} "Hello" --subject Hi`)
    .option("--subject <text>", "one line about it")
    .option("--type <type>", "note (default) or request")
    .option("--re <id>", "put it in that message's thread")
    .option("--file <path>", "take the text from a file")
    .action(async (to, text, { file, re, ...rest }, command) => {
      const input = { ...rest, to: commaSeparated(to).map(requireAddress), reply_to: re };
      await perform(command, OPERATIONS.send, { ...input, body: await textOf(text, file, command) }, renderSent);
    });
  add("check", "Pick up mail now, and post what is queued").action((_options, command) =>
    perform(command, OPERATIONS.checkSealed, {}, render.renderChecked),
  );
  add("read <id>", "Read a message, also one that is waiting or held", "7K3M9QXA").action(read);
  for (const [folder, summary] of [
    ["requests", "List the mail from strangers"],
    ["held", "List the mail whose sender is in doubt"],
    ["blocked", "List the mail from blocked contacts"],
  ] as const)
    add(folder, summary).action((_options, command) =>
      perform(command, OPERATIONS.listSealed, { folder }, render.renderFolder),
    );
  add("contacts", "List the contacts, with their safety numbers").action((_options, command) =>
    perform(command, OPERATIONS.listContacts, {}, render.renderContacts),
  );
  add("trust <address> <level>", `Set a contact to ${TRUST_LEVELS.join(", ")}`, `${SAM} known`).action(
    (address, trust, _options, command) =>
      perform(
        command,
        OPERATIONS.setTrust,
        { address, trust },
        ({ contact }) => `${contact.address} is ${contact.trust}.`,
      ),
  );
  add("accept-keys <address>", "Pin a contact's changed keys, after showing them", SAM)
    .option("--safety-number <digits>", "the new one, as its owner has told you")
    .option("-y, --yes", "do not ask")
    .action(acceptKeys);
  add("status", "Show addresses, the last pick-up and what is queued").action((_options, command) =>
    perform(command, OPERATIONS.sealedStatus, {}, render.renderSealedStatus),
  );
  add(
    "register-selfhost <url>",
    "Publish an endpoint in the relay's directory",
    "https://kim.example.com/agent",
  ).action((endpoint, _options, command) =>
    perform(command, OPERATIONS.registerSelfhost, { endpoint }, (made) => `${made.address} is at ${made.endpoint}.`),
  );
  add("heartbeat", "Tell the directory that the endpoint is alive").action((_options, command) =>
    perform(command, OPERATIONS.heartbeat, {}, ({ endpoint }) => `${endpoint} is listed as alive.`),
  );
}

function claim(
  name: string,
  { relay, importKeys }: { relay?: string; importKeys?: string },
  command: Command,
): Promise<void> {
  return withBus(command, async (call, { home }) => {
    const claimed = await call(OPERATIONS.claimAddress, { name, relay, import_keys: importKeys });
    if (!loadSettings(home.path).settings["sealed.relay"])
      writeSetting(home.path, "sealed.relay", partsOf(claimed.address).domain);
    show(
      command,
      claimed,
      (made) => `You are ${made.address}.\nSafety number: ${made.safety_number}\n\n${wrapped(made.note)}`,
    );
  });
}

function read(id: string, _options: object, command: Command): Promise<void> {
  return withBus(command, async (call) => {
    try {
      show(
        command,
        await call(OPERATIONS.readSealed, { id }),
        (read) => `${render.renderWaiting(read.message)}\n\n${read.warning}`,
      );
    } catch (error) {
      if (PostbookError.from(error).code !== "not_found") throw error;
      show(command, await call(OPERATIONS.read, { id }), ({ messages }) =>
        messages.map((each) => renderMessage(each)).join("\n"),
      );
    }
  });
}

function acceptKeys(
  address: string,
  { safetyNumber, yes }: { safetyNumber?: string; yes?: boolean },
  command: Command,
): Promise<void> {
  return asDirector(command, async (call) => {
    const found = await call(OPERATIONS.lookup, { address });
    if (found.pinned_safety_number && !safetyNumber) {
      process.stderr.write(`${render.renderLookedUp({ ...found, endpoint: undefined })}\n`);
      await confirm("Has its owner confirmed the new safety number, by another way?", yes);
    }
    const input = { address, safety_number: safetyNumber ?? found.safety_number };
    show(
      command,
      await call(OPERATIONS.acceptKeys, input),
      ({ contact }) => `${contact.address} is pinned to ${contact.safety_number}.`,
    );
  });
}
