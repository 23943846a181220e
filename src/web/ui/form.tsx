import type { ComponentChildren, VNode } from "preact";
import type { Draft } from "../data/use-draft.js";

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
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
    >
      {children}
    </form>
  );
}

export type Discardable = Pick<Draft<unknown>, "isEdited" | "isUnsaved" | "discard">;

export function Discard({ draft }: { draft: Discardable }): VNode | null {
  return draft.isEdited ? (
    <>
      <button type="button" class="quiet" onClick={draft.discard}>
        Discard
      </button>
      {draft.isUnsaved && (
        <p class="notice warn" role="alert">
          The browser's storage is full, so this draft will not outlast a reload. Send it, or copy it.
        </p>
      )}
    </>
  ) : null;
}

/** The properties that tie a field to a piece of state. */
export function bind(value: string, set: (value: string) => void): { value: string; onInput(event: Event): void } {
  return { value, onInput: (event) => set((event.currentTarget as HTMLInputElement).value) };
}
