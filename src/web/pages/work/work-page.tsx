import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { WorkView } from "../../../operations/work/list-work.js";
import { go, link, type Route } from "../../data/route.js";
import { useQuery } from "../../data/use-query.js";
import { StatusBadge } from "../../ui/badge.js";
import { Empty } from "../../ui/empty.js";
import { type Box, Graph } from "../../ui/graph.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Page, Section } from "../../ui/page.js";
import { Steady } from "../../ui/steady.js";
import { Time } from "../../ui/time.js";
import { count } from "../../ui/words.js";
import { CancelDialog, GoAheadDialog, OfferDialog, ReassignDialog } from "./work-dialogs.js";

const DRAWN_PIECES = 60;
const DIALOGS = { Reassign: ReassignDialog, "Go ahead": GoAheadDialog, Cancel: CancelDialog };

type Choice = { verb: keyof typeof DIALOGS; piece: WorkView };

export function WorkPage({ params: { cursor } }: Route): VNode {
  const list = useQuery("listWork", { cursor });
  const [isOffering, setIsOffering] = useState(false);
  const [choice, setChoice] = useState<Choice>();
  const { work = [], work_omitted = 0, next_cursor } = list.data ?? {};
  const ChosenDialog = choice && DIALOGS[choice.verb];
  const offer = (
    <button type="button" class="primary" onClick={() => setIsOffering(true)}>
      Offer work
    </button>
  );
  return (
    <Page title="Work" note={`${count(work.length + work_omitted, "piece")} open`} actions={offer}>
      <Loaded from={list}>
        {() =>
          work.length === 0 ? (
            <Empty icon="check" title="No work is open">
              Requests and handoffs appear here, with who has each and what it waits for.
            </Empty>
          ) : (
            <>
              <Order work={work} />
              <Section title="Open work">
                <Steady key={cursor} class="card">
                  {work.map((piece) => (
                    <Row key={piece.id} piece={piece} onChoose={(verb) => setChoice({ verb, piece })} />
                  ))}
                </Steady>
                <More
                  cursor={cursor}
                  next={next_cursor}
                  words={`${work_omitted} more`}
                  onTurn={(next) => go(link("work", undefined, { cursor: next }))}
                />
              </Section>
            </>
          )
        }
      </Loaded>
      {isOffering && <OfferDialog work={work} onClose={() => setIsOffering(false)} />}
      {ChosenDialog && <ChosenDialog piece={choice.piece} onClose={() => setChoice(undefined)} />}
    </Page>
  );
}

/** The pieces that wait for each other. */
function Order({ work }: { work: WorkView[] }): VNode | null {
  const awaited = new Set(work.flatMap(({ after }) => after.map(({ id }) => id)));
  const open = new Set(work.map(({ id }) => id));
  const linked = work.filter(({ id, after }) => awaited.has(id) || after.some((before) => open.has(before.id)));
  const drawn = linked.slice(0, DRAWN_PIECES);
  const boxes = drawn.map(
    ({ id, subject, after, to, status }): Box => ({
      key: id,
      needs: after.map((before) => before.id).filter((before) => open.has(before)),
      name: subject,
      title: subject,
      href: link("mail", id),
      details: (
        <>
          <span class="muted small clip grow">{to.join(", ")}</span>
          <StatusBadge status={status} />
        </>
      ),
    }),
  );
  return boxes.length === 0 ? null : (
    <Section
      title="Order"
      note={drawn.length < linked.length && `The oldest ${drawn.length} of ${linked.length}; all are listed below`}
    >
      <Graph boxes={boxes} />
    </Section>
  );
}

function Row({ piece, onChoose }: { piece: WorkView; onChoose(verb: Choice["verb"]): void }): VNode {
  const { id, subject, type, from, to, status, any, since, after } = piece;
  const isUntaken = any && status !== "accepted" && status !== "pending";
  const awaited = after
    .filter((before) => before.status === "open" || before.status === "failed")
    .map((before) => `${before.subject}${before.status === "failed" ? " (failed)" : ""}`);
  const verbs: Choice["verb"][] = [
    ...(status === "blocked" ? (["Go ahead"] as const) : []),
    ...(status === "offered" || (!isUntaken && to.length === 1) ? (["Reassign"] as const) : []),
    "Cancel",
  ];
  return (
    <div class="row wraps">
      <span class="grow">
        <a class="clip" data-opens href={link("mail", id)}>
          <strong>{subject}</strong>
        </a>
        <span class="muted side">
          {from}'s {type}, {isUntaken ? "for any of" : "for"} {to.join(", ")}
          {awaited.length > 0 && `, after ${awaited.join("; ")}`}
        </span>
      </span>
      <span class="cluster">
        <StatusBadge status={status} />
        <Time value={since} />
        {verbs.map((verb) => (
          <button key={verb} type="button" onClick={() => onChoose(verb)}>
            {verb}
          </button>
        ))}
      </span>
    </div>
  );
}
