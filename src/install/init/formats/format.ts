// The interface through which `init` edits a host's settings file, whether it is JSON, TOML or YAML.

import type { SharedEntry } from "../../../../hooks/setup.ts";

/** The keys that lead to a value, such as `["hooks", "Stop"]`. */
export type SettingsPath = readonly string[];

/** Every method edits the text in place, so that the user's comments, order and spacing stay as they were. */
export interface SettingsFormat {
  /** Returns the text with the entry added, or with an outdated version of it replaced. */
  put(text: string, entry: SharedEntry): string;
  /** Returns the text without the entry. Containers left empty go too, unless `keeps` accepts their path. */
  remove(text: string, entry: SharedEntry, keeps: (path: SettingsPath) => boolean): string;
  /** The paths of the containers on the way to the entry that exist and are empty. */
  emptyContainers(text: string, entry: SharedEntry): SettingsPath[];
  /** Whether the text holds nothing beyond what a newly created file starts with. */
  isBare(text: string, entry: SharedEntry): boolean;
}

/**
 * A settings file that cannot be edited. The message follows the file's name, as in "is not valid TOML". It
 * never quotes the file, which may hold an API key.
 */
export class UnreadableSettings extends Error {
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
