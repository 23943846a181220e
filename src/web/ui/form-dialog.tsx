import type { ComponentChildren, VNode } from "preact";
import { useAction } from "../data/use-action.js";
import { Dialog } from "./dialog.js";
import { Form } from "./form.js";
import { Problem } from "./loaded.js";

interface Props {
  title: string;
  verb: string;
  /** Gives the words that say it is done. */
  onSubmit(): Promise<string>;
  onClose(): void;
  children: ComponentChildren;
}

/** It stays open after a refusal, with what was typed. */
export function FormDialog({ verb, onSubmit, children, ...dialog }: Props): VNode {
  const { run, isBusy, error } = useAction();
  const submit = async (): Promise<string> => {
    const done = await onSubmit();
    dialog.onClose();
    return done;
  };
  return (
    <Dialog {...dialog}>
      <Form onSubmit={() => run(submit)}>
        {children}
        <Problem error={error} />
        <div class="cluster end">
          <button type="submit" class="primary" disabled={isBusy}>
            {verb}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
