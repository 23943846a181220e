import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../data/use-action.js";
import { bind } from "./form.js";
import { Problem } from "./loaded.js";

interface Props<Value> {
  label: string;
  value: Value;
  /** Each value with its words. */
  options: Partial<Record<Value & string, string>>;
  /** Gives the words that say it is done. `seen` is the value that was on show when the menu was first moved. */
  onApply(chosen: Value, seen: Value): Promise<string>;
}

/** A setting in a menu. Moving through the menu saves nothing. */
export function Choice<Value extends string>({ label, value, options, onApply }: Props<Value>): VNode {
  const [move, setMove] = useState<{ chosen: Value; seen: Value }>();
  const { run, isBusy, error } = useAction();
  const { chosen, seen } = move ?? { chosen: value, seen: value };
  const apply = (): Promise<string> => onApply(chosen, seen).finally(() => setMove(undefined));
  const choose = (next: string): void => setMove(next === value ? undefined : { chosen: next as Value, seen });
  return (
    <>
      <select aria-label={label} {...bind(chosen, choose)}>
        {Object.entries(options).map(([each, words]) => (
          <option key={each} value={each}>
            {words as string}
          </option>
        ))}
      </select>
      <button type="button" disabled={isBusy || chosen === value} onClick={() => run(apply)}>
        Apply
      </button>
      <Problem error={error} />
    </>
  );
}
