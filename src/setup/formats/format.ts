// What the formats of hosts' settings have in common.

import type { SharedEntry } from "../../../hooks/setup.ts";
import { objectOf } from "../../../hooks/shared/payload.ts";

export type Path = readonly string[];

/** Edits text in place, so that comments, order and spacing stay as they were. */
export interface Format {
  /** With the entry, which takes the place of an outdated one. */
  put(text: string, entry: SharedEntry): string;
  /** Without the entry, and without the containers that this leaves empty and that are not to be kept. */
  take(text: string, entry: SharedEntry, keeps: (path: Path) => boolean): string;
  /** Containers on the way to the entry that are there, and empty. */
  emptyOnWay(text: string, entry: SharedEntry): Path[];
  /** Nothing is left in it but what a new file starts with. */
  isBare(text: string, entry: SharedEntry): boolean;
}

/** The message completes "FILE …", and never repeats the file's text, which may hold a key. */
export class Unreadable extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

const HOOK_CALL = /(^|[\s/'"])waysign-hook['"]?(\s|$)/;

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

export function splice(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** A group in which the user has put a hook of their own beside ours is theirs. */
export function isOurItem(item: unknown): boolean {
  const { hooks, insert, command, id } = objectOf(item);
  const members = hooks ?? insert;
  if (Array.isArray(members)) return members.length > 0 && members.every(isOurItem);
  return HOOK_CALL.test(String(command)) || /^waysign-(hook|mcp)$/.test(String(id));
}

/** The user may have added keys and arguments to our entry, and those stay. */
export function covers(found: unknown, wanted: unknown): boolean {
  if (typeof wanted !== "object" || wanted === null) return found === wanted;
  return Object.entries(wanted).every(([key, value]) => covers(objectOf(found)[key], value));
}
