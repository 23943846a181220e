import type { VNode } from "preact";

const KINDS: Record<string, string> = { "+": "added", "-": "removed" };

/** Lines as a patch has them, each after its `+`, `-` or space. */
export function Diff({ lines }: { lines: string[] }): VNode {
  return (
    <pre class="diff">
      {lines.map((line, position) => (
        <span key={position} class={KINDS[line.charAt(0)]}>
          {line.replace(/^[-+ ]/, "$& ")}
        </span>
      ))}
    </pre>
  );
}
