import { useLayoutEffect, useState } from "preact/hooks";

/** A value that is shared by the whole page. */
export class Cell<Value> {
  readonly #listeners = new Set<(value: Value) => void>();
  #value: Value;

  constructor(value: Value) {
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set(value: Value): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of [...this.#listeners]) listener(value);
  }

  subscribe(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, show] = useState(cell.value);
  useLayoutEffect(() => {
    show(cell.value);
    return cell.subscribe(show);
  }, [cell]);
  return cell.value;
}
