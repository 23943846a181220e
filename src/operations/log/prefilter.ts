/**
 * A condition on a stored event, which spares a scan from parsing most of the log. It only narrows down: whatever
 * passes is still checked, and may even be read back as another type.
 */
export interface Prefilter {
  sql: string;
  values: unknown[];
}

const LIST = "(SELECT value FROM json_each(?))";
/** A longer list costs more at each step than it saves. */
const LONGEST_LIST = 1000;

export const EVERYTHING: Prefilter = { sql: "1", values: [] };

function joined(word: string, filters: Prefilter[]): Prefilter {
  return { sql: filters.map(({ sql }) => `(${sql})`).join(word), values: filters.flatMap(({ values }) => values) };
}

export function allOf(...filters: Prefilter[]): Prefilter {
  return joined(" AND ", [EVERYTHING, ...filters]);
}

export function anyOf(...filters: Prefilter[]): Prefilter {
  return joined(" OR ", filters);
}

function withList(sql: string, list: unknown[]): Prefilter {
  return list.length > LONGEST_LIST ? EVERYTHING : { sql, values: [JSON.stringify(list)] };
}

/** SQLite's JSON functions throw on anything else, and a stored event may be malformed. */
function json(column: string): string {
  return `iif(json_valid(${column}), ${column}, '{}')`;
}

export function mentioning(text: string): Prefilter {
  return { sql: "instr(data, ?)", values: [text] };
}

/** What an agent did, and what names it. */
export function concerning(agent: string): Prefilter {
  return { sql: "actor = ? OR instr(data, ?)", values: [agent, agent] };
}

export function withId(id: string): Prefilter {
  return { sql: "id = ?", values: [id] };
}

export function byAnyOf(actors: string[]): Prefilter {
  return withList(`actor IN ${LIST}`, actors);
}

export function typeStarting(start: string): Prefilter {
  return { sql: "instr(type, ?) = 1", values: [start] };
}

export function stamped(comparison: ">=" | "<=", time: string): Prefilter {
  // A year of more than four digits begins with a sign, and sorts wrongly.
  return /^\d/.test(time) ? { sql: `time ${comparison} ?`, values: [time] } : EVERYTHING;
}

/** Events whose data holds one of these positions. */
export function referringTo(seqs: number[]): Prefilter {
  return withList(`EXISTS (SELECT 1 FROM json_tree(${json("data")}) WHERE atom IN ${LIST})`, seqs);
}

const MESSAGE_SEQ = `iif(events.type = 'message.sent', events.seq,
  coalesce(${json("events.data")} ->> 'message_seq', ${json("events.data")} ->> '$.message_seqs[0]'))`;

/** Leaves out the mail and receipts of threads that an agent is not in. `joinedThreads` are those that it came into later. */
export function visibleTo(agent: string, joinedThreads: number[]): Prefilter {
  if (joinedThreads.length > LONGEST_LIST) return EVERYTHING;
  return {
    sql: `actor = ? OR NOT EXISTS (
      SELECT 1 FROM events message
      JOIN events first ON first.seq = coalesce(${json("message.data")} ->> 'thread_seq', message.seq)
      WHERE message.seq = ${MESSAGE_SEQ} AND first.seq NOT IN ${LIST}
        AND NOT instr(message.actor || message.data || first.actor || first.data, ?))`,
    values: [agent, JSON.stringify(joinedThreads), agent],
  };
}
