import { PostbookError, quoted } from "../../errors.js";
import type { Draft } from "../../events/event.js";
import * as needs from "../../projections/needs.js";
import * as roster from "../../projections/roster.js";
import { tidyName } from "../agents/names.js";
import { TEXTS } from "../input/fields.js";
import { messageAt, requireMessage } from "../mail/message.js";
import { acknowledge } from "../mail/receipts.js";
import { action, internal } from "../operation.js";
import { Dependencies } from "../owed/dependencies.js";
import type { Need } from "./need.js";
import { needView, openNeeds } from "./needs.js";

export const dismiss = action({
  name: "dismiss",
  description: "Take needs off the overview until their cause changes. A note that is dismissed is acknowledged.",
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
  const isNote = ({ kind, id }: Need): boolean => kind === "mail" && id !== undefined;
  const notices = needs
    .openNotices(tables)
    .filter((notice) =>
      dismissed.some(({ kind, agent }) => kind === notice.kind && agent === roster.nameOf(tables, notice.agent)),
    );
  const messages = [
    ...dismissed.filter(isNote).map(({ id = "" }) => requireMessage(id, context)),
    ...notices.map(({ message_seq }) => messageAt(message_seq, context)),
  ];
  return [
    ...dismissed
      .filter((need) => !isNote(need) && !needs.isDismissed(tables, need.key))
      .map(({ key, kind }): Draft => ({ type: "need.dismissed", data: { key, kind } })),
    ...acknowledge(messages, context),
  ];
});
