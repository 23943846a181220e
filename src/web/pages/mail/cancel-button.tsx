import type { VNode } from "preact";
import type { ReadMessage } from "../../../operations/mail/read.js";
import type { WorkView } from "../../../operations/work/list-work.js";
import { useQuery } from "../../data/use-query.js";

/** A message names those it was sent to. Only the list of work says who has it now. */
export function CancelButton({ message, onChoose }: { message: ReadMessage; onChoose(piece: WorkView): void }): VNode {
  const piece = useQuery("listWork", { cursor: String(message.seq) }).data?.work.find(({ id }) => id === message.id);
  return (
    <button type="button" class="quiet" disabled={!piece} onClick={() => piece && onChoose(piece)}>
      Cancel it
    </button>
  );
}
