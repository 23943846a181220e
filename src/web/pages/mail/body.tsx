import { Fragment, type VNode } from "preact";
import type { MessageView } from "../../../operations/mail/message-view.js";
import { Markdown } from "../../ui/markdown.js";

const LABEL = /^(Objective|Completed|State|Files|Verification|Blockers|Next action|Why):/m;

/** A request or a handoff comes as labelled fields with indented lines, which Markdown would run together. */
export function Body({ message: { type, body } }: { message: MessageView }): VNode {
  const [lead = "", ...parts] = body.split(LABEL);
  const fields = parts.flatMap((label, position) => (position % 2 ? [] : { label, text: parts[position + 1] ?? "" }));
  const isStructured = fields.length > 0 && fields.every(({ text }) => !/\n\S/.test(text));
  if (!isStructured || (type !== "request" && type !== "handoff")) return <Markdown text={body} />;
  return (
    <>
      {lead && <Markdown text={lead} />}
      <dl class="facts">
        {fields.map(({ label, text }) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>
              <Markdown text={text.replace(text.startsWith("\n") ? /^ {2}/gm : /^ {4}/gm, "")} />
            </dd>
          </Fragment>
        ))}
      </dl>
    </>
  );
}
