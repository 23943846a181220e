import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { WorkView } from "../../../operations/work/list-work.js";
import { call } from "../../data/client.js";
import { useDraft } from "../../data/use-draft.js";
import { useQuery } from "../../data/use-query.js";
import { Confirm } from "../../ui/dialog.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { HeirField } from "../../ui/heir.js";
import { namesIn } from "../../ui/words.js";
import { addressesIn } from "../mail/compose.js";

interface Props {
  /** As it was when the dialog opened. */
  piece: WorkView;
  onClose(): void;
}

function asSeen({ status, to }: WorkView): { if_status: string; if_with: string[] } {
  return { if_status: status, if_with: to };
}

function Standing({ piece: { subject, status, to } }: { piece: WorkView }): VNode {
  return (
    <p>
      <q>{subject}</q> is {status}, with {to.join(", ") || "nobody"}.
    </p>
  );
}

export function OfferDialog({ work, onClose }: { work: WorkView[]; onClose(): void }): VNode {
  const draft = useDraft("offer", { to: "", objective: "", after: [] as string[], any: true as boolean });
  const { data: team } = useQuery("rosterStatus", {}, { isLive: false });
  const submit = async (): Promise<string> => {
    const sent = await call("handoff", { ...draft.values, to: namesIn(draft.values.to) }, { retryKey: draft.retryKey });
    return `It is ${sent.work?.status ?? "sent"}`;
  };
  return (
    <FormDialog title="Offer work" verb="Send" draft={draft} onSubmit={submit} onClose={onClose}>
      <label>
        To
        <input required autofocus list="takers" placeholder="team:builders" spellcheck={false} {...draft.field("to")} />
        <datalist id="takers">
          {team &&
            addressesIn(team)
              .filter((address) => address !== "all")
              .map((address) => <option key={address} value={address} />)}
        </datalist>
      </label>
      <label>
        What is to be done
        <textarea required rows={5} {...draft.field("objective")} />
      </label>
      {work.length > 0 && (
        <label>
          After
          <select
            multiple
            onChange={({ currentTarget }) =>
              draft.set(
                "after",
                [...currentTarget.selectedOptions].map(({ value }) => value),
              )
            }
          >
            {work.map(({ id, subject }) => (
              <option key={id} value={id} selected={draft.values.after.includes(id)}>
                {subject}
              </option>
            ))}
          </select>
        </label>
      )}
      <label class="check">
        <input type="checkbox" {...draft.check("any")} />
        Only one of them does it
      </label>
    </FormDialog>
  );
}

export function ReassignDialog({ piece, onClose }: Props): VNode {
  const [to, setTo] = useState("");
  const submit = async (): Promise<string> =>
    `${(await call("reassign", { from: piece.id, to, ...asSeen(piece) })).to} has it now`;
  return (
    <FormDialog title="Reassign this work" verb="Reassign" onSubmit={submit} onClose={onClose}>
      <Standing piece={piece} />
      <HeirField
        value={to}
        holders={piece.status === "offered" ? [] : piece.to}
        askers={[piece.from]}
        onChoose={setTo}
      />
    </FormDialog>
  );
}

export function CancelDialog({ piece, onClose }: Props): VNode {
  const cancel = async (): Promise<string> => {
    // An offer that everyone has declined is with nobody, and its sender is told in any case.
    const to = piece.to.length > 0 ? piece.to : [piece.from];
    const body = "The director has cancelled this.";
    const { work } = await call("send", { to, type: "cancel", reply_to: piece.id, body, ...asSeen(piece) });
    return `It is ${work?.status ?? "cancelled"}`;
  };
  return (
    <Confirm title="Cancel this work?" verb="Cancel the work" onConfirm={cancel} onClose={onClose}>
      <Standing piece={piece} />
      <p>Its sender and whoever has it are told. Work that waits for it is then blocked.</p>
    </Confirm>
  );
}

export function GoAheadDialog({ piece, onClose }: Props): VNode {
  const goAhead = async (): Promise<string> =>
    `It is ${(await call("ack", { ids: [piece.id], ...asSeen(piece) })).work[0]?.status ?? "no longer blocked"}`;
  return (
    <Confirm title="Let this work go ahead?" verb="Go ahead" onConfirm={goAhead} onClose={onClose}>
      <Standing piece={piece} />
      <p>Something that it waits for was declined, cancelled or never answered. It then starts without that.</p>
    </Confirm>
  );
}
