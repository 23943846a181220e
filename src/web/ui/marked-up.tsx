// Markdown that only adds emphasis. Every character stays on show, since a person may be asked to approve the text.
// HTML stays text, and no image is loaded, which would tell its host that the director has looked.
import type { ComponentChild, VNode } from "preact";

const FENCE = /^ {0,8}(```|~~~)/;
const HEADING = /^#{1,6} /;
/** The fields of a request or a handoff. */
const LABEL = /^(?:Objective|Completed|State|Files|Verification|Blockers|Next action|Why):/;
const CODE = /`[^`]+`/;
const BOLD = /(?<![\w/*])\*\*\w[^*]*\*\*/;
const LINK = /\[[^[\]]{1,200}\]\((?:https?:\/\/|mailto:)[^\s()[\]]+\)/;
const ADDRESS = /https?:\/\/[^\s<>"'`()[\]]+/;
const INLINE = new RegExp(`(${[LABEL, CODE, BOLD, LINK, ADDRESS].map(({ source }) => source).join("|")})`, "i");
function link(address: string, label: string): VNode {
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}

function between(opening: string, inner: VNode, closing: string): VNode {
  return (
    <>
      <span class="mark">{opening}</span>
      {inner}
      <span class="mark">{closing}</span>
    </>
  );
}

function emphasised(part: string): ComponentChild {
  if (part.startsWith("`")) return between("`", <code>{part.slice(1, -1)}</code>, "`");
  if (part.startsWith("*")) return between("**", <strong>{part.slice(2, -2)}</strong>, "**");
  if (part.startsWith("[")) {
    const end = part.indexOf("](");
    return between("[", link(part.slice(end + 2, -1), part.slice(1, end)), part.slice(end));
  }
  if (!/^http/i.test(part)) return <strong>{part}</strong>;
  const address = part.replace(/[.,;:!?]$/, "");
  return [link(address, address), part.slice(address.length)];
}

function line(text: string): ComponentChild {
  const parts = text.split(INLINE).map((part, index) => (index % 2 === 1 ? emphasised(part) : part));
  if (HEADING.test(text)) return <b>{parts}</b>;
  return text.startsWith("|") ? <samp>{parts}</samp> : parts;
}

export function markedUp(text: string): ComponentChild[] {
  const shown: ComponentChild[] = [];
  let fenced: string[] | undefined;
  for (const each of text.split(/(?<=\n)/)) {
    const isFence = FENCE.test(each);
    if (!fenced && !isFence) shown.push(line(each));
    else if (!fenced) fenced = [each];
    else if (fenced.push(each) && isFence) {
      shown.push(<pre>{fenced.join("")}</pre>);
      fenced = undefined;
    }
  }
  return fenced ? [...shown, <pre key="unclosed">{fenced.join("")}</pre>] : shown;
}
