// Parses the input of `waysign record`: one event, an array, JSON Lines, or objects one after another as jq
// prints them.
import { WaysignError } from "../../core/errors.ts";
import { describeIssue } from "../../core/operations/operation.ts";
import { lineAt } from "../../core/text/text.ts";
import { EVENTS_PER_RECORD_MAX } from "../limits.ts";
import { type EventInput, eventInput } from "./event-input.ts";

/**
 * An error names a bad event by its first line. It never quotes the event, which has not been redacted yet.
 */
export function parseEventFile(source: string): EventInput[] {
  const fail = (offset: number, cause: string): never => {
    throw badLine(lineAt(source, offset), cause);
  };
  const events: EventInput[] = [];
  let at = skipGap(source, 0);
  if (at === source.length) fail(0, "the input is empty");
  let arrayAt: number | undefined;

  for (; at < source.length; at = skipGap(source, at)) {
    if (source[at] === (arrayAt === undefined ? "[" : "]")) {
      arrayAt = arrayAt === undefined ? at : undefined;
      at++;
      continue;
    }
    if (source[at] !== "{") fail(at, "this is not a JSON object");
    if (events.length === EVENTS_PER_RECORD_MAX) throw tooMany();
    const end = objectEnd(source, at);
    const result = eventInput.safeParse(
      parseJson(source.slice(at, end)) ?? fail(at, "this event is not valid JSON"),
    );
    if (!result.success) return fail(at, `in event ${events.length + 1}, ${describeIssue(result.error)}`);
    events.push(result.data);
    at = end;
  }
  if (arrayAt !== undefined) fail(arrayAt, "the array that starts here is never closed");
  return events;
}

/**
 * The offset of the next character that is no comma or whitespace. `\s` also matches the byte order marks
 * that concatenated files leave between events.
 */
function skipGap(source: string, from: number): number {
  const content = /[^\s,]/g;
  content.lastIndex = from;
  return content.exec(source)?.index ?? source.length;
}

/** The offset just after the brace that closes the one at `start`, or the end of the source if none does. */
function objectEnd(source: string, start: number): number {
  const mark = /[{}"\\]/g;
  mark.lastIndex = start;
  let depth = 0;
  let inString = false;
  while (mark.test(source)) {
    const character = source[mark.lastIndex - 1];
    if (character === "\\") mark.lastIndex++;
    else if (character === '"') inString = !inString;
    else if (!inString) depth += character === "{" ? 1 : -1;
    if (depth === 0) return mark.lastIndex;
  }
  return source.length;
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function badLine(line: number, cause: string): WaysignError {
  return new WaysignError("bad_input", {
    message: `Bad event on line ${line}: ${cause}.`,
    next: 'Nothing was recorded. Correct it and send all again. An event looks like {"output": "…", "exit_code": 1}.',
    details: { line },
  });
}

function tooMany(): WaysignError {
  return new WaysignError("too_large", {
    message: `There are more than ${EVENTS_PER_RECORD_MAX} events.`,
    next: "Nothing was recorded. Send them in smaller batches.",
  });
}
