import type { ComponentChildren, VNode } from "preact";
import { layOut, NODE } from "./graph-layout.js";

/** One box. What it `needs` must be among the others. */
export interface Box {
  key: string;
  needs: string[];
  name: string;
  title: string;
  href: string;
  /** It colours the lines that leave it. */
  result?: "written" | "failed" | "missing" | null | undefined;
  isDashed?: boolean;
  isCurrent?: boolean;
  details: ComponentChildren;
}

function inPixels(lengths: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));
}

export function Graph({ boxes }: { boxes: Box[] }): VNode {
  const { nodes, edges, width, height } = layOut(boxes);
  return (
    <div class="card padded graph">
      <div style={inPixels({ width, height })}>
        <svg width={width} height={height} role="img" aria-label="Dependencies">
          {edges.map(({ from, to, path }) => (
            <path key={`${from.key} ${to.key}`} d={path} class={from.result ?? undefined}>
              <title>{`${to.name} depends on ${from.name}`}</title>
            </path>
          ))}
        </svg>
        {nodes.map(({ key, name, title, href, isDashed, isCurrent, details, left, top }) => (
          <a
            key={key}
            class={isDashed ? "node key" : "node"}
            style={inPixels({ left, top, ...NODE })}
            href={href}
            title={title}
            aria-current={isCurrent}
          >
            <strong class="clip">{name}</strong>
            <span class="cluster">{details}</span>
          </a>
        ))}
      </div>
    </div>
  );
}
