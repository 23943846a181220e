import type { ComponentChildren, VNode } from "preact";

/** Ctrl+Enter or ⌘+Enter submits it from any field. */
export function Form({ onSubmit, children }: { onSubmit(): void; children: ComponentChildren }): VNode {
  return (
    <form
      class="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** The properties that tie a field to a piece of state. */
export function bind(value: string, set: (value: string) => void): { value: string; onInput(event: Event): void } {
  return { value, onInput: (event) => set((event.currentTarget as HTMLInputElement).value) };
}
