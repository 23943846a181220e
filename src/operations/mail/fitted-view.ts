import { fitResult } from "../fit.js";
import { pageOfLists } from "../paging.js";
import type { MessageView } from "./message-view.js";
import type { ReceiptView } from "./receipt-view.js";

/** What these may take of a limited result. The rest is left for the body. */
const HEADER_SHARE = 0.3;
const LISTS_SHARE = 0.35;

/** What a message's lists leave out. */
export interface ListsLeftOut {
  to_omitted?: number;
  reservations_omitted?: number;
  /** `read` with this message's id and this as `cursor` goes on with its lists. */
  read_cursor?: string;
}

/** A message whose lists are cut so that there is always room for some of its body. */
export function withRoomForBody<View extends MessageView & { receipts?: ReceiptView[] }>(
  view: View,
  characters: number,
  cursor?: string,
): View & ListsLeftOut {
  if (characters === Number.POSITIVE_INFINITY && cursor === undefined) return view;
  const { to, reservations, receipts, answers: _, body, ...header } = view;
  const { page, counts } = pageOfLists({ to, reservations, receipts }, characters * LISTS_SHARE, cursor);
  return { ...view, ...fitResult(header, characters * HEADER_SHARE), ...page, ...(counts && { read_cursor: counts }) };
}
