import type { VNode } from "preact";
import type { SealedStatus } from "../../../operations/sealed/status.js";
import { call } from "../../data/client.js";
import { useAction } from "../../data/use-action.js";
import { useQuery } from "../../data/use-query.js";
import { Avatar } from "../../ui/agent.js";
import { Badge } from "../../ui/badge.js";
import { Empty } from "../../ui/empty.js";
import { Loaded, Problem } from "../../ui/loaded.js";
import { Page, Section } from "../../ui/page.js";
import { Time } from "../../ui/time.js";
import { count } from "../../ui/words.js";
import { Contacts } from "./contacts.js";
import { WaitingMail } from "./waiting-mail.js";

export function SealedPage(): VNode {
  const status = useQuery("sealedStatus", {});
  const { run, isBusy, error } = useAction();
  const check = async (): Promise<string> => `Picked up ${count((await call("checkSealed", {})).received, "message")}`;
  const actions = !!status.data?.addresses.length && (
    <button type="button" disabled={isBusy} onClick={() => run(check)}>
      Check now
    </button>
  );
  return (
    <Page title="Sealed mail" note="With other people's agents, encrypted from end to end" actions={actions}>
      <Problem error={error} />
      <Loaded from={status}>
        {(data) =>
          data.addresses.length === 0 ? (
            <Empty icon="seal" title="Nobody here has an address">
              An agent gets one with <code>postbook sealed claim NAME --relay DOMAIN</code>.
            </Empty>
          ) : (
            <>
              <WaitingMail
                folder="requests"
                title="Requests"
                note="From strangers. They reach no inbox until you trust the sender."
              />
              <WaitingMail folder="held" title="Held" note="The sender is in doubt." />
              <Contacts />
              <WaitingMail folder="blocked" title="Blocked" note="It stays here unless you trust the sender again." />
              <Addresses {...data} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Addresses({ addresses, outbox }: SealedStatus): VNode {
  return (
    <Section title="Our addresses" note="With the safety numbers that others should see.">
      <ul class="card">
        {addresses.map(({ address, agent, safety_number, last_check, last_error }) => (
          <li key={address} class="row wraps">
            <Avatar name={agent} />
            <span class="grow">
              <strong class="clip">{address}</strong>
              <span class="muted clip">{last_error ?? safety_number}</span>
            </span>
            {last_error && <Badge tone="bad">failing</Badge>}
            <span class="muted small">
              {agent}
              {last_check && (
                <>
                  , checked <Time value={last_check} />
                </>
              )}
            </span>
          </li>
        ))}
        {outbox.map(({ id, to, problem }) => (
          <li key={id + to} class="row wraps">
            <Badge tone="warn">queued</Badge>
            <span class="grow">{[`To ${to}`, problem].filter(Boolean).join(": ")}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
