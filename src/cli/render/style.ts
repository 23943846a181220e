import { fstatSync } from "node:fs";
import { styleText } from "node:util";

type Style = (text: string) => string;

let hasColors: boolean | undefined;

function style(format: Parameters<typeof styleText>[0]): Style {
  return (text) => {
    // The first test spares a pipe the cost of setting up `process.stdout`.
    hasColors ??= fstatSync(1).isCharacterDevice() && Boolean(process.stdout.isTTY) && process.stdout.hasColors();
    return hasColors && text ? styleText(format, text) : text;
  };
}

export const bold: Style = style("bold");
export const dim: Style = style("dim");
export const accent: Style = style("cyan");
export const good: Style = style("green");
export const warning: Style = style("yellow");
