import type { ComponentChildren, VNode } from "preact";
import { Icon, type IconName } from "./icon.js";

interface Props {
  icon: IconName;
  title: string;
  /** What would fill this place, or what to do next. */
  children?: ComponentChildren;
}

export function Empty({ icon, title, children }: Props): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}
