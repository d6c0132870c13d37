// Describes as data what `init` must write to connect a host. The code in src/install reads and writes the
// files.
import type { Payload } from "./event.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

/** Where a host is being connected, and the values that its entries need. */
export interface SetupTarget {
  scope: "user" | "project";
  /** The home folder for the scope `user`, and the worktree for `project`. */
  root: string;
  /** The host's folder for its user's settings, whatever the scope. */
  userFolder: string;
  env: Variables;
  /** The program and arguments that run the hook for this host. */
  hook: readonly string[];
  /** The same as a shell command. */
  hookLine: string;
  /** The shell command that runs a waiter for this host. */
  waiterLine: string;
  /** Whether a resident process is to answer hooks. It is `paused` while a session lacks its MCP server. */
  resident: "on" | "paused" | "off";
  mcp: { command: string; args: string[] };
  /**
   * The names of waysign's environment variables, for a host that passes on only those that its settings
   * list.
   */
  variables: readonly string[];
  /** The board's folder. Undefined outside a repository. */
  board: string | undefined;
}

export type SetupEntry = SharedEntry | OwnEntry;

/**
 * waysign's part of a settings file that belongs to the user. The file's extension decides how it is parsed.
 */
export interface SharedEntry {
  /** An item of the list at `path`, or the value of the key at `path`. */
  kind: "item" | "key";
  file: string;
  path: string[];
  value: Payload;
  /** What the file must also contain if waysign has to create it, such as Cursor's `version`. */
  skeleton?: Payload;
  purpose: string;
  /** Several hosts read the file, so this entry does not show which of them is connected. */
  isCommon?: boolean;
}

/** A plugin file or a folder of skills, which waysign writes whole. */
export interface OwnEntry {
  kind: "plugin" | "skills";
  file: string;
}

/** Something that `init` leaves to the user and only prints, such as approving waysign's tools. */
export interface ManualStep {
  text: string;
  /** Lines for the user to copy, which are printed unchanged. */
  lines?: string[];
}

export interface HostSetup {
  name: string;
  title: string;
  /** The host counts as installed if any of these programs is on PATH. */
  programs: readonly string[];
  /** Matches a setting with which its user has turned all hooks off. */
  hooksOff?: RegExp;
  userFolder(env: Variables, home: string): string;
  entries(target: SetupTarget): SetupEntry[];
  steps(target: SetupTarget): ManualStep[];
}
