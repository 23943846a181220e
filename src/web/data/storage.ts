// The browser's local storage holds about 5 MB, which a few long drafts can fill.

/** What did not fit. It lasts until the tab is closed or reloaded. */
const unsaved = new Map<string, string>();

export function stored(name: string): string | null {
  return unsaved.get(name) ?? localStorage.getItem(name);
}

export function storedNames(): string[] {
  return [...new Set([...Object.keys(localStorage), ...unsaved.keys()])];
}

export function isUnsaved(name: string): boolean {
  return unsaved.has(name);
}

/** Null removes it. */
export function store(name: string, value: string | null): void {
  unsaved.delete(name);
  if (value === null) localStorage.removeItem(name);
  else
    try {
      localStorage.setItem(name, value);
    } catch {
      unsaved.set(name, value);
    }
}
