import { useEffect, useState } from "preact/hooks";
import { asInField, withEdit } from "./line-ends.js";
import { isUnsaved, store, stored, storedNames } from "./storage.js";

const STORED = "postbook.draft.";

type Fields = Record<string, string | boolean | string[]>;
type NamesOf<Values, Kind> = { [Name in keyof Values]: Values[Name] extends Kind ? Name : never }[keyof Values];

interface Kept<Values> {
  edits: Partial<Values>;
  /** What each edited field held when its editing began. */
  seen: Partial<Values>;
  /** It changes with every edit, so that sending again after a lost answer does nothing twice. */
  retryKey?: string;
}

export interface Draft<Values> extends Kept<Values> {
  values: Values;
  isEdited: boolean;
  /** The browser has no room for it, so it would not outlast a reload. */
  isUnsaved: boolean;
  set<Name extends keyof Values>(name: Name, value: Values[Name]): void;
  /** The properties that tie a text field or a menu to it. */
  field(name: NamesOf<Values, string>): { value: string; onInput(event: Event): void };
  check(name: NamesOf<Values, boolean>): { checked: boolean; onChange(): void };
  /** Notes that the person has seen what the fields hold now. */
  catchUp(): void;
  discard(): void;
}

export function draftKeys(): string[] {
  return storedNames().flatMap((name) => (name.startsWith(STORED) ? name.slice(STORED.length) : []));
}

/** The browser asks before a tab with such a draft is closed or reloaded. */
export function guardUnsavedDrafts(): void {
  addEventListener("beforeunload", (event) => {
    if (draftKeys().some((key) => isUnsaved(STORED + key))) event.preventDefault();
  });
}

function read<Values>(key: string): Kept<Values> {
  return JSON.parse(stored(STORED + key) ?? '{"edits":{},"seen":{}}');
}

/** What is typed into the form for one thing, which `key` names. It is kept until it is discarded, and the other fields follow `base`. */
export function useDraft<Values extends Fields>(key: string, base: Values): Draft<Values> {
  const [state, setState] = useState(() => ({ key, kept: read<Values>(key) }));
  const kept = state.key === key ? state.kept : read<Values>(key);
  useEffect(() => {
    // Another tab may have the same form open.
    const follow = (event: StorageEvent): unknown => event.key === STORED + key && setState({ key, kept: read(key) });
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, [key]);
  const values = { ...base, ...kept.edits };

  const keep = (next: Kept<Values>): void => {
    setState({ key, kept: next });
    store(STORED + key, Object.keys(next.edits).length > 0 ? JSON.stringify(next) : null);
  };
  const set = (name: keyof Values, value: unknown): void => {
    const [edits, seen] = [
      { ...kept.edits, [name]: value },
      { [name]: base[name], ...kept.seen },
    ];
    if (value === base[name]) for (const each of [edits, seen]) Reflect.deleteProperty(each, name);
    keep({ edits, seen, retryKey: crypto.randomUUID() });
  };
  return {
    ...kept,
    values,
    isEdited: Object.keys(kept.edits).length > 0,
    isUnsaved: isUnsaved(STORED + key),
    set,
    field: (name) => ({
      value: asInField(values[name] as string),
      onInput: (event) => set(name, withEdit(values[name] as string, (event.currentTarget as HTMLInputElement).value)),
    }),
    check: (name) => ({ checked: values[name] as boolean, onChange: () => set(name, !values[name]) }),
    catchUp: () =>
      keep({ ...kept, seen: Object.fromEntries(Object.keys(kept.seen).map((name) => [name, base[name]])) as Values }),
    discard: () => keep({ edits: {}, seen: {} }),
  };
}
