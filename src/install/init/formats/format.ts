// What the formats of hosts' settings have in common.

import type { SharedEntry } from "../../../../hooks/setup.ts";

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

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

export function splice(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
