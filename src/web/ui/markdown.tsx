import MarkdownIt from "markdown-it";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

// Agents write this text. Their HTML stays text, and an image would tell its host that the director has looked.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable("image");
markdown.validateLink = (address: string): boolean => /^(https?:\/\/|mailto:)/i.test(address);
markdown.renderer.rules.link_open = (tokens, index, options, _environment, renderer): string => {
  const token = tokens[index];
  token?.attrSet("target", "_blank");
  token?.attrSet("rel", "noopener noreferrer");
  // Hovering shows where it really leads.
  token?.attrSet("title", String(token.attrGet("href")));
  return renderer.renderToken(tokens, index, options);
};

export function Markdown({ text }: { text: string }): VNode {
  const html = useMemo(() => markdown.render(text), [text]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
