import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { WorkView } from "../../../operations/work/list-work.js";
import { call } from "../../data/client.js";
import { useQuery } from "../../data/use-query.js";
import { Confirm } from "../../ui/dialog.js";
import { bind } from "../../ui/form.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { addressesIn } from "../mail/compose.js";

interface Props {
  piece: WorkView;
  onClose(): void;
}

export function OfferDialog({ work, onClose }: { work: WorkView[]; onClose(): void }): VNode {
  const [to, setTo] = useState("");
  const [objective, setObjective] = useState("");
  const [after, setAfter] = useState<string[]>([]);
  const [any, setAny] = useState(true);
  const retryKey = useMemo(() => crypto.randomUUID(), [to, objective, after, any]);
  const { data: team } = useQuery("rosterStatus", {}, { isLive: false });
  const submit = async (): Promise<string> => {
    const addresses = to.split(",").flatMap((address) => address.trim() || []);
    const sent = await call("handoff", { to: addresses, objective, after, any }, { retryKey });
    return `It is ${sent.work?.status ?? "sent"}`;
  };
  return (
    <FormDialog title="Offer work" verb="Send" onSubmit={submit} onClose={onClose}>
      <label>
        To
        <input required autofocus list="takers" placeholder="team:builders" spellcheck={false} {...bind(to, setTo)} />
        <datalist id="takers">
          {team &&
            addressesIn(team)
              .filter((address) => address !== "all")
              .map((address) => <option key={address} value={address} />)}
        </datalist>
      </label>
      <label>
        What is to be done
        <textarea required rows={5} {...bind(objective, setObjective)} />
      </label>
      {work.length > 0 && (
        <label>
          After
          <select
            multiple
            onChange={({ currentTarget }) => setAfter([...currentTarget.selectedOptions].map(({ value }) => value))}
          >
            {work.map(({ id, subject }) => (
              <option key={id} value={id}>
                {subject}
              </option>
            ))}
          </select>
        </label>
      )}
      <label class="check">
        <input type="checkbox" checked={any} onChange={() => setAny(!any)} />
        Only one of them does it
      </label>
    </FormDialog>
  );
}

export function ReassignDialog({ piece, onClose }: Props): VNode {
  const [to, setTo] = useState("");
  const { data: team } = useQuery("listAgents", {}, { isLive: false });
  const submit = async (): Promise<string> => `${(await call("reassign", { from: piece.id, to })).to} has it now`;
  return (
    <FormDialog title="Reassign this work" verb="Reassign" onSubmit={submit} onClose={onClose}>
      <q>{piece.subject}</q>
      <label>
        To
        <select required {...bind(to, setTo)}>
          <option value="" />
          {team?.agents.map(({ name, online }) => (
            <option key={name} value={name}>
              {online ? name : `${name} (offline)`}
            </option>
          ))}
        </select>
      </label>
    </FormDialog>
  );
}

export function CancelDialog({ piece: { id, to, subject }, onClose }: Props): VNode {
  const cancel = async (): Promise<string> => {
    const { work } = await call("send", { to, type: "cancel", reply_to: id, body: "The director has cancelled this." });
    return work?.status === "cancelled" ? "Cancelled" : "It had been closed or passed on already";
  };
  return (
    <Confirm title="Cancel this work?" verb="Cancel the work" onConfirm={cancel} onClose={onClose}>
      <q>{subject}</q>
      <p>Its sender and whoever has it are told. Work that waits for it is then blocked.</p>
    </Confirm>
  );
}

export function GoAheadDialog({ piece: { id, subject }, onClose }: Props): VNode {
  const goAhead = async (): Promise<string> => `It is ${(await call("ack", { ids: [id] })).work[0]?.status}`;
  return (
    <Confirm title="Let this work go ahead?" verb="Go ahead" onConfirm={goAhead} onClose={onClose}>
      <q>{subject}</q>
      <p>Something that it waits for was declined, cancelled or never answered. It then starts without that.</p>
    </Confirm>
  );
}
