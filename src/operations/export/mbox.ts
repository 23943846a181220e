import libqp from "libqp";
import * as roster from "../../projections/roster.js";
import { isSealed } from "../../sealed/address.js";
import type { Context } from "../context.js";
import { type Message, messageAt, threadSeqOf } from "../mail/message.js";
import { summaryOf, viewOf } from "../mail/message-view.js";

const DOMAIN = "postbook.invalid";
/** Two short of the standard's limit, for the escape that a line starting with "From " gets afterwards. */
const LINE_CHARACTERS = 74;

/** Anything but plain text is encoded, so that no agent's words can end a header or start another. */
function headerText(text: string): string {
  const line = text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ");
  if (/^[ -~]*$/.test(line) && !line.includes("=?")) return line;
  return (line.match(/.{1,11}/gu) ?? [])
    .map((piece) => `=?UTF-8?B?${Buffer.from(piece).toString("base64")}?=`)
    .join("\n ");
}

function address(name: string): string {
  if (isSealed(name)) return `"${name}" <${name.replace(/\.(?=\.)/g, "_").replace(":", ".")}>`;
  // A name may end in a dot, or hold two, which an unquoted address may not.
  return `"${name}" <${name.replace(/\.(?=\.|$)/g, "_")}@${DOMAIN}>`;
}

export function asMbox(message: Message, context: Context): string {
  const { id, from, from_kind, type, reply_to, thread, priority, work_item, body } = viewOf(message, context);
  const { subject } = summaryOf(messageAt(threadSeqOf(message), context), context);
  const ownSubject = context.log.content(message.seq)?.subject;
  const [weekday, day, month, year, clock] = new Date(message.time).toUTCString().replace(",", "").split(" ");
  const headers = {
    From: address(from),
    To: message.data.recipients.map((agent) => address(roster.nameOf(context.tables, agent))).join(",\n "),
    Date: `${weekday}, ${day} ${month} ${year} ${clock} +0000`,
    Subject: headerText(ownSubject ?? (reply_to ? `Re: ${subject}` : subject)),
    "Message-ID": `<${id}@${DOMAIN}>`,
    "In-Reply-To": reply_to && `<${reply_to}@${DOMAIN}>`,
    References: reply_to && [...new Set([thread, reply_to])].map((each) => `<${each}@${DOMAIN}>`).join(" "),
    "X-Postbook-Type": type,
    "X-Postbook-Sender-Kind": from_kind,
    "X-Postbook-Priority": priority,
    "X-Postbook-Work-Item": work_item && headerText(work_item),
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=utf-8",
    "Content-Transfer-Encoding": "quoted-printable",
  };
  const lines = Object.entries(headers).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  // Encoding the separator, and not quoting it, lets every reader give the body back exactly.
  const text = body
    .split("\n")
    .map((line) => libqp.wrap(libqp.encode(line).replaceAll("\r", "=0D"), LINE_CHARACTERS).replaceAll("\r", ""))
    .join("\n")
    .replace(/^From /gm, "=46rom ");
  return `From ${isSealed(from) ? from : `${from}@${DOMAIN}`} ${weekday} ${month} ${day} ${clock} ${year}\n${lines.join("\n")}\n\n${text}${body.endsWith("\n") ? "" : "=\n"}\n`;
}
