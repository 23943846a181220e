// Some characters hide text, or show it in another order than a program reads it. Every page shows those by their code.
import { type ComponentChildren, Fragment, options } from "preact";

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u200a\u2800]/u;
/** Where one of those does something that can be seen: it lays text out, or is part of an emoji. */
const IN_PLACE = [
  /[\t\n]|\r\n/u,
  /(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]/u,
  /(?<=[\d#*])\ufe0f\u20e3/u,
  /(?<=\p{Extended_Pictographic}\ufe0f?|\p{Emoji_Modifier})\u200d\p{Extended_Pictographic}/u,
];
export const UNSEEN = new RegExp(
  `(?=${INVISIBLE.source})(?!${IN_PLACE.map(({ source }) => source).join("|")})(.)`,
  "su",
);
/** These can hold only text. */
const PLAIN = ["option", "title", "text"];
/** An element for each of more than these would make the page slow, so their codes are plain text. */
const MARKED_CHARACTERS = 1000;

function codeOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

function revealed(children: ComponentChildren, isPlain: boolean): ComponentChildren {
  if (Array.isArray(children)) return children.map((child) => revealed(child, isPlain));
  if (typeof children !== "string" || !UNSEEN.test(children)) return children;
  const parts = children.split(UNSEEN);
  if (isPlain || parts.length > 2 * MARKED_CHARACTERS)
    return parts.map((part, index) => (index % 2 === 0 ? part : `<${codeOf(part)}>`)).join("");
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <bdi key={index} class="unseen" data-code={codeOf(part)}>
        {part}
      </bdi>
    ),
  );
}

export function revealUnseenCharacters(): void {
  const earlier = options.vnode;
  options.vnode = (vnode) => {
    earlier?.(vnode);
    const { type, props } = vnode;
    const holdsText = type === Fragment || (typeof type === "string" && type !== "bdi");
    if (holdsText && props.children) props.children = revealed(props.children, PLAIN.includes(type as string));
  };
}
