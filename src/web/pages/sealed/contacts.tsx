import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Trust } from "../../../events/catalog.js";
import type { ContactView } from "../../../operations/sealed/contacts.js";
import { call } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { useQuery } from "../../data/use-query.js";
import { Avatar } from "../../ui/agent.js";
import { Badge } from "../../ui/badge.js";
import { Confirm } from "../../ui/dialog.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";

const LEVELS: Record<Trust, string> = { unknown: "Unknown", known: "Known", mine: "Mine", blocked: "Blocked" };

export function Contacts(): VNode {
  const list = useQuery("listContacts", {});
  const [chosen, setChosen] = useState<ContactView>();
  const { run, error } = useAction();
  const setTrust = (address: string, trust: Trust): Promise<void> =>
    run(async () => `${address} is ${(await call("setTrust", { address, trust })).contact.trust}`);
  return (
    <Section title="Contacts" note="Compare a safety number with its owner by another way.">
      <Problem error={error} />
      <Loaded from={list}>
        {({ contacts }) => (
          <ul class="card">
            {contacts.length === 0 && <li class="row muted">Nobody has written or been written to yet.</li>}
            {contacts.map((contact) => (
              <li key={contact.address} class="row wraps">
                <Avatar name={contact.address} />
                <span class="grow">
                  <strong class="clip">{contact.address}</strong>
                  <span class="muted clip">{contact.safety_number}</span>
                </span>
                <span class="cluster">
                  {contact.new_safety_number && (
                    <>
                      <Badge tone="bad">keys changed</Badge>
                      <button type="button" onClick={() => setChosen(contact)}>
                        Compare
                      </button>
                    </>
                  )}
                  <select
                    aria-label={`Trust in ${contact.address}`}
                    value={contact.trust}
                    onChange={({ currentTarget }) => setTrust(contact.address, currentTarget.value as Trust)}
                  >
                    {Object.entries(LEVELS).map(([level, label]) => (
                      <option key={level} value={level}>
                        {label}
                      </option>
                    ))}
                  </select>
                </span>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {chosen && <AcceptKeys contact={chosen} onClose={() => setChosen(undefined)} />}
    </Section>
  );
}

function AcceptKeys({ contact, onClose }: { contact: ContactView; onClose(): void }): VNode {
  const { address, safety_number, new_safety_number = "" } = contact;
  const accept = async (): Promise<string> => {
    await call("acceptKeys", { address, safety_number: new_safety_number });
    return "The new keys are pinned";
  };
  return (
    <Confirm title={`New keys for ${address}`} verb="Accept them" onConfirm={accept} onClose={onClose}>
      <p>Accept them only if their owner has confirmed the new number by another way.</p>
      <p>
        New: <code>{new_safety_number}</code>
      </p>
      <p class="muted">
        Pinned: <code>{safety_number}</code>
      </p>
    </Confirm>
  );
}
