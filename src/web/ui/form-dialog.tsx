import type { ComponentChildren, VNode } from "preact";
import { useAction } from "../data/use-action.js";
import { closing, Dialog } from "./dialog.js";
import { Discard, type Discardable, Form } from "./form.js";
import { Problem } from "./loaded.js";

interface Props {
  title: string;
  verb: string;
  /** It outlasts the dialog, until it has been sent. */
  draft?: Discardable;
  /** Gives the words that say it is done. */
  onSubmit(): Promise<string>;
  onClose(): void;
  children: ComponentChildren;
}

/** It stays open after a refusal, with what was typed. */
export function FormDialog({ verb, draft, onSubmit, children, ...dialog }: Props): VNode {
  const { run, isBusy, error } = useAction();
  const close = (): void => {
    draft?.discard();
    dialog.onClose();
  };
  return (
    <Dialog {...dialog}>
      <Form onSubmit={() => run(() => closing(onSubmit, close))}>
        {children}
        <Problem error={error} />
        <div class="cluster end">
          {draft && <Discard draft={draft} />}
          <button type="submit" class="primary" disabled={isBusy}>
            {verb}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
