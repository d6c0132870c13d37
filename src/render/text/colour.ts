import { styleText } from "node:util";

export type Colour = "bold" | "dim" | "green" | "yellow" | "red" | "cyan";

/** Only for a terminal, and never under NO_COLOR. */
export function paint(colour: Colour, text: string): string {
  const { NO_COLOR, TERM } = process.env;
  const isWanted = process.stdout.isTTY && !NO_COLOR && TERM !== "dumb";
  return isWanted && text ? styleText(colour, text) : text;
}
