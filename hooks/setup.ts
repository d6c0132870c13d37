// What connecting a host takes, as data. src/setup does the reading and writing.
import type { Payload } from "./event.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

/** Where one host is being connected. */
export interface Site {
  scope: "user" | "project";
  /** The home folder, or the worktree. */
  root: string;
  /** The host's folder for its user's settings, whatever the scope. */
  userFolder: string;
  env: Variables;
  /** The hook's call for this host, as a line of shell. */
  hookLine: string;
  mcp: { command: string; args: string[] };
  /** waysign's own variables, for a host that hands on only those that it is told. */
  variables: readonly string[];
  /** Undefined outside a repository. */
  board: string | undefined;
}

export type Entry = SharedEntry | OwnEntry;

/** waysign's part of a file that is the user's. Its extension says how it is read. */
export interface SharedEntry {
  /** An item of the list at `path`, or the value of the key at `path`. */
  kind: "item" | "key";
  file: string;
  path: string[];
  value: Payload;
  /** What a file must have that is made for it. */
  skeleton?: Payload;
  purpose: string;
}

/** A file of waysign's alone, or a folder of its skills. */
export interface OwnEntry {
  kind: "plugin" | "skills";
  file: string;
}

/** Something that only the user may do. */
export interface Step {
  text: string;
  /** To be copied as they are. */
  lines?: string[];
}

export interface HostSetup {
  name: string;
  title: string;
  /** On PATH, any of these shows that the host is installed. */
  programs: readonly string[];
  /** Matches a setting with which its user has turned all hooks off. */
  hooksOff?: RegExp;
  userFolder(env: Variables, home: string): string;
  entries(site: Site): Entry[];
  steps(site: Site): Step[];
}
