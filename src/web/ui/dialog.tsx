import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../data/use-action.js";
import { IconButton } from "./icon.js";
import { Problem } from "./loaded.js";

interface Props {
  title: string;
  onClose(): void;
  isDrawer?: boolean;
  children: ComponentChildren;
}

/** The browser's own modal, which keeps the focus inside and closes on Esc. */
export function Dialog({ title, onClose, isDrawer, children }: Props): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    element.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return (
    <dialog ref={element} class={isDrawer ? "drawer" : "modal"} aria-label={title} onClose={onClose}>
      <header class="cluster">
        <h2 class="grow">{title}</h2>
        <IconButton name="close" label="Close" onClick={onClose} />
      </header>
      <div class="stack">{children}</div>
    </dialog>
  );
}

/** A dialog closes only once its action has worked. */
export async function closing(act: () => Promise<string>, onClose: () => void): Promise<string> {
  const done = await act();
  onClose();
  return done;
}

interface ConfirmProps extends Props {
  verb: string;
  isDisabled?: boolean;
  /** Gives the words that say it is done. */
  onConfirm(): Promise<string>;
}

export function Confirm({ verb, isDisabled, onConfirm, children, ...dialog }: ConfirmProps): VNode {
  const { run, isBusy, error } = useAction();
  return (
    <Dialog {...dialog}>
      {children}
      <Problem error={error} />
      <div class="cluster end decision">
        <button type="button" onClick={dialog.onClose}>
          {verb.startsWith("Cancel") ? "Keep it" : "Cancel"}
        </button>
        <button
          type="button"
          class="primary"
          disabled={isBusy || isDisabled}
          onClick={() => run(() => closing(onConfirm, dialog.onClose))}
        >
          {verb}
        </button>
      </div>
    </Dialog>
  );
}
