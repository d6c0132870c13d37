import { styleText } from "node:util";
import { isOutputTerminal } from "./width.ts";

export type Colour = "bold" | "dim" | "green" | "yellow" | "red" | "cyan";

/** Colours text, but only for a terminal, and never under NO_COLOR. */
export function paint(colour: Colour, text: string): string {
  const { NO_COLOR, TERM } = process.env;
  const isWanted = isOutputTerminal() && !NO_COLOR && TERM !== "dumb";
  return isWanted && text ? styleText(colour, text) : text;
}
