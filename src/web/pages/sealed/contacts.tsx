import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Trust } from "../../../events/catalog.js";
import type { ContactView } from "../../../operations/sealed/contacts.js";
import { call } from "../../data/client.js";
import { useQuery } from "../../data/use-query.js";
import { Avatar } from "../../ui/agent.js";
import { Badge } from "../../ui/badge.js";
import { Choice } from "../../ui/choice.js";
import { Confirm } from "../../ui/dialog.js";
import { Loaded } from "../../ui/loaded.js";
import { Section } from "../../ui/page.js";
import { Steady } from "../../ui/steady.js";

const LEVELS: Record<Trust, string> = { unknown: "Unknown", known: "Known", mine: "Mine", blocked: "Blocked" };

export async function setTrust(address: string, trust: Trust, if_trust: Trust): Promise<string> {
  return `${address} is ${(await call("setTrust", { address, trust, if_trust })).contact.trust}`;
}

export function Contacts(): VNode {
  const list = useQuery("listContacts", {});
  const [chosen, setChosen] = useState<ContactView>();
  return (
    <Section title="Contacts" note="Compare a safety number with its owner by another way.">
      <Loaded from={list}>
        {({ contacts }) => (
          <Steady class="card">
            {contacts.length === 0 && (
              <div key="none" class="row muted">
                Nobody has written or been written to yet.
              </div>
            )}
            {contacts.map((contact) => (
              <div key={contact.address} class="row wraps">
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
                  <Choice
                    label={`Trust in ${contact.address}`}
                    value={contact.trust}
                    options={LEVELS}
                    onApply={(trust, seen) => setTrust(contact.address, trust, seen)}
                  />
                </span>
              </div>
            ))}
          </Steady>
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
