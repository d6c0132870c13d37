// For reading transcripts.
import type { Payload } from "../event.ts";
import type { Edit } from "../transcript.ts";
import { objectOf, textOf } from "./payload.ts";

const REMEMBERED_MAX = 1000;

export function objectsOf(values: unknown): Payload[] {
  return Array.isArray(values) ? values.map(objectOf) : [];
}

/** NaN where there is none. */
export function timeOf(value: unknown): number {
  return typeof value === "number" ? value : Date.parse(textOf(value) ?? "");
}

/** Text, or the text among a list of blocks. */
export function contentOf(content: unknown): string {
  return (
    textOf(content) ??
    objectsOf(content)
      .flatMap(({ text }) => textOf(text) ?? [])
      .join("\n")
  );
}

export function editOf(path: unknown, before: unknown, after: unknown): (Edit & { kind: "edit" })[] {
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

/** A map of the latest entries, so that calls which never end cannot fill the memory. */
export class Recent<Value> extends Map<unknown, Value> {
  override set(key: unknown, value: Value): this {
    if (this.size >= REMEMBERED_MAX && !this.has(key)) this.delete(this.keys().next().value);
    return super.set(key, value);
  }

  take(key: unknown): Value | undefined {
    const value = this.get(key);
    this.delete(key);
    return value;
  }
}
