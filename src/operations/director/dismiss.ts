import { PostbookError, quoted } from "../../errors.js";
import { DIRECTOR } from "../../events/catalog.js";
import type { Draft } from "../../events/event.js";
import * as needs from "../../projections/needs.js";
import * as roster from "../../projections/roster.js";
import * as threads from "../../projections/threads.js";
import { tidyName } from "../agents/names.js";
import { TEXTS } from "../input/fields.js";
import { messageAt, requireMessage } from "../mail/message.js";
import { acknowledge, advance, tellUnanswered } from "../mail/receipts.js";
import { action, internal } from "../operation.js";
import { Dependencies } from "../owed/dependencies.js";
import type { Need } from "./need.js";
import { needView, openNeeds } from "./needs.js";

export const dismiss = action({
  name: "dismiss",
  description: "Take needs off the overview until their cause changes. Mail is acknowledged, and a question closed.",
  access: "director",
  fields: {
    needs: { ...TEXTS, minItems: 1, description: "Each a need's key, or an agent's name for all of its needs" },
  },
  required: ["needs"],
  settles: true,

  async run(input, { queryInSteps, apply }): Promise<{ dismissed: Need[] }> {
    const open = await queryInSteps((context) => openNeeds(new Dependencies(context), context));
    const chosen = input.needs.flatMap((raw) => {
      const wanted = tidyName(raw);
      const found = open.filter(({ key, agent }) => key === wanted || agent === wanted);
      if (found.length > 0) return found;
      throw new PostbookError(
        "not_found",
        `No need has the key or the agent ${quoted(raw)}, so nothing was dismissed.`,
        "It may have gone or changed. `postbook` shows each need with its key.",
      );
    });
    const dismissed = [...new Set(chosen)].map(needView);
    await apply(recordDismissal, dismissed);
    return { dismissed };
  },
});

const recordDismissal = internal("record_dismissal", (dismissed: Need[], context): Draft[] => {
  const { tables } = context;
  const isMail = ({ kind, id }: Need): boolean => (kind === "mail" || kind === "question") && id !== undefined;
  const isReported = (notice: needs.NeedNotice): boolean =>
    dismissed.some(({ kind, agent }) => kind === notice.kind && agent === roster.nameOf(tables, notice.agent));
  const messages = [
    ...dismissed.filter(isMail).map(({ id = "" }) => requireMessage(id, context)),
    ...needs
      .openNotices(tables)
      .flatMap((notice) => (isReported(notice) ? messageAt(notice.message_seq, context) : [])),
  ];
  // Hidden and still open, a question would hold its asker up for ever.
  const work = messages.flatMap(({ seq }) => threads.workFor(tables, seq, DIRECTOR) ?? []).filter(threads.isOpen);
  return [
    ...dismissed
      .filter((need) => !isMail(need) && !needs.isDismissed(tables, need.key))
      .map(({ key, kind }): Draft => ({ type: "need.dismissed", data: { key, kind } })),
    ...acknowledge(messages, context),
    ...work.map((item) => advance(item, item.type === "request" ? "acknowledged" : "declined")),
    ...tellUnanswered(work, context),
  ];
});
