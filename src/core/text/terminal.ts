// Removes what a program has written for a terminal to obey: colours, cursor moves and redrawn lines.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these patterns exist to find control characters

const CONTROL_CHARACTER = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]/g;

/**
 * The three kinds of escape sequence: colour and cursor codes, window titles and links, and the short ones.
 */
const ESCAPE_SEQUENCE =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]/g;

/** A move to the first column, which a progress line uses in place of a carriage return. */
const TO_FIRST_COLUMN = /\x1b\[[01]?G/g;

const CARRIAGE_RETURNS = /\r+\n?/g;

/** Well-formed text with no escape sequence, invisible mark or control character but newline and tab. */
export function plainText(text: string): string {
  const wellFormed = text.toWellFormed();
  if (wellFormed.search(CONTROL_CHARACTER) < 0) return wellFormed;
  return wellFormed
    .replace(ESCAPE_SEQUENCE, "")
    .replace(CARRIAGE_RETURNS, "\n")
    .replace(CONTROL_CHARACTER, "");
}

/**
 * What a terminal would show in the end. Of a line that was redrawn, as a progress bar is, only the last
 * state is kept.
 */
export function screenText(text: string): string {
  const returns = text.replace(TO_FIRST_COLUMN, "\r");
  if (!returns.includes("\r") && !returns.includes("\b")) return plainText(returns);
  return returns.split("\n").map(lastDrawing).join("\n");
}

function lastDrawing(line: string): string {
  const drawings = line.split("\r").map(overtyped);
  return drawings.findLast((drawing) => drawing.trim() !== "") ?? "";
}

/** A backspace moves the cursor back, and what follows is written over what stood there. */
function overtyped(drawing: string): string {
  if (!drawing.includes("\b")) return plainText(drawing);
  const cells: string[] = [];
  let cursor = 0;
  for (const piece of drawing.split("\b")) {
    for (const character of plainText(piece)) cells[cursor++] = character;
    cursor = Math.max(0, cursor - 1);
  }
  return cells.join("");
}
