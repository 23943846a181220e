import { fstatSync } from "node:fs";
import { styleText } from "node:util";

type Style = (text: string) => string;

const USUAL_COLUMNS = 80;

let isTerminal: boolean | undefined;

function terminal(): NodeJS.WriteStream | undefined {
  // The first test spares a pipe the cost of setting up `process.stdout`.
  isTerminal ??= fstatSync(1).isCharacterDevice() && Boolean(process.stdout.isTTY);
  return isTerminal ? process.stdout : undefined;
}

/** Where a line would break by itself. A pipe has no such place. */
export function screenColumns(): number {
  return terminal()?.columns || Number(process.env.COLUMNS) || Number.POSITIVE_INFINITY;
}

/** How wide a line of prose may be. */
export function columns(): number {
  return Math.min(USUAL_COLUMNS, screenColumns());
}

let hasColors: boolean | undefined;

function style(format: Parameters<typeof styleText>[0]): Style {
  return (text) => {
    hasColors ??= terminal()?.hasColors() ?? false;
    return hasColors && text ? styleText(format, text) : text;
  };
}

export const bold: Style = style("bold");
export const dim: Style = style("dim");
export const accent: Style = style("cyan");
export const good: Style = style("green");
export const warning: Style = style("yellow");
