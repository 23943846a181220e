import { styleText } from "node:util";

type Style = (text: string) => string;

function style(format: Parameters<typeof styleText>[0]): Style {
  return (text) => (process.stdout.isTTY && process.stdout.hasColors() && text ? styleText(format, text) : text);
}

export const bold: Style = style("bold");
export const dim: Style = style("dim");
export const accent: Style = style("cyan");
export const good: Style = style("green");
export const warning: Style = style("yellow");
