// Helpers that the hosts' transcript readers share.
import type { Payload } from "../event.ts";
import type { RecordedEdit } from "../transcript.ts";
import { objectOf, textOf } from "./payload.ts";

const ENTRIES_MAX = 1000;

export function objectsOf(values: unknown): Payload[] {
  return Array.isArray(values) ? values.map(objectOf) : [];
}

/** A time in milliseconds, from a number or a date string. NaN if the value is neither. */
export function timeOf(value: unknown): number {
  return typeof value === "number" ? value : Date.parse(textOf(value) ?? "");
}

/** A message's text. Hosts give it as a string, or as a list of blocks of which some have a `text`. */
export function contentOf(content: unknown): string {
  return (
    textOf(content) ??
    objectsOf(content)
      .flatMap(({ text }) => textOf(text) ?? [])
      .join("\n")
  );
}

export function editOf(path: unknown, before: unknown, after: unknown): (RecordedEdit & { kind: "edit" })[] {
  return typeof path === "string"
    ? [{ kind: "edit", path, before: textOf(before) ?? "", after: textOf(after) ?? "" }]
    : [];
}

/** The two sides of a unified diff, as far as its hunks show them. */
export function sidesOf(patch: unknown): [before: string, after: string] {
  const text = textOf(patch) ?? "";
  const lines = text.slice(Math.max(0, text.search(/^@@/m))).split("\n");
  const side = (sign: string): string =>
    lines.flatMap((line) => (line[0] === sign || line[0] === " " ? line.slice(1) : [])).join("\n");
  return [side("-"), side("+")];
}

/**
 * A map that drops its oldest entry when it is full, so that calls which never end cannot fill the memory.
 */
export class BoundedMap<Value> extends Map<unknown, Value> {
  override set(key: unknown, value: Value): this {
    if (this.size >= ENTRIES_MAX && !this.has(key)) this.delete(this.keys().next().value);
    return super.set(key, value);
  }

  take(key: unknown): Value | undefined {
    const value = this.get(key);
    this.delete(key);
    return value;
  }
}
