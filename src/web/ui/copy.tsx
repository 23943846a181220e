import type { VNode } from "preact";
import { toast } from "../data/toast.js";

export function CopyButton({ text }: { text: string }): VNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => toast.set({ text: "Copied" }),
      () => toast.set({ text: "The browser did not allow copying" }),
    );
  return (
    <button type="button" class="quiet" onClick={copy}>
      Copy
    </button>
  );
}
