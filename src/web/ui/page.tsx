import type { ComponentChildren, VNode } from "preact";

interface Props {
  title: string;
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, note, actions, children }: Props): VNode {
  return (
    <div class="page">
      <header class="page-head">
        <div class="grow">
          <h1>{title}</h1>
          <p class="muted">{note}</p>
        </div>
        <div class="cluster">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Section({ title, note, actions, children }: Props): VNode {
  return (
    <section class="section" aria-label={title}>
      <header class="cluster">
        <h2>{title}</h2>
        <span class="muted grow">{note}</span>
        {actions}
      </header>
      {children}
    </section>
  );
}
