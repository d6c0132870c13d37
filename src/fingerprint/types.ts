import type { Env } from "../core/files/paths.ts";

/** A command's output and exit code as they came in. Nothing here is redacted yet. */
export interface CommandResult {
  output: string;
  /** The whole command line, including pipes. */
  command?: string;
  /** If it is absent, the command counts as failed. A signal is 128 plus its number. */
  exitCode?: number;
  /** Set if the host does not report the exit code. Pass 0 as `exitCode`, and the output decides. */
  hidesExit?: boolean;
  /** This and the next two are folders of the machine that ran the command, which may be another one. */
  cwd?: string;
  worktree?: string;
  home?: string;
  /** The versions of the tools involved, such as `{ node: "20.1.0" }`. */
  versions?: Record<string, string>;
  /** The variables that the command was given, where they are known. Only a hash of them is kept. */
  environment?: Env;
}

/** The analysis of a failed command result. Every text in it is redacted, bounded and well-formed Unicode. */
export interface Failure {
  /** The first 12 hex digits of sha256(category + "\0" + signature). */
  fingerprint: string;
  /** The version of the rules that made the fingerprint. */
  rulesVersion: number;
  category: string;
  /** The program that failed, without launchers such as `npx` or `sudo`. */
  tool: string | null;
  /** An error code, such as TS2322 or ENOENT. */
  code: string | null;
  headline: string;
  /** The normalised errors, one on each line. This is the text that is hashed. */
  signature: string;
  /** The lines of the output that are stored. Analysing them again gives the same fingerprint. */
  excerpt: string;
  /** A retry may be enough, as after a rate limit or a timeout. */
  transient: boolean;
  /** Empty if the output names no cause. Absent in failures that rules before version 4 have stored. */
  causes?: Cause[];
}

/** One error of a failure, with the keys by which it is recognised in the output of another command. */
export interface Cause {
  /** Identifies this very error, whichever test or entry point ran into it and on whichever line. */
  key: string;
  /**
   * Identifies the kind of error: its lint rule, or its message with names and paths masked. It is too coarse
   * to find a patch by.
   */
  broadKey?: string;
  /**
   * Identifies the kind of error whatever name it is about, such as "some Python module is missing". It finds
   * the few fixes that need no name, such as installing all packages.
   */
  anyNameKey?: string;
  /** Its message, shortened. */
  text: string;
  /** Set if the error says that something does not exist. */
  missing?: MissingThing;
  /** The id of the lint rule that was broken. */
  rule?: string;
  /** The first test that failed with it. */
  test?: string;
}

export const MISSING_THINGS = ["program", "script", "module", "variable", "file"] as const;

/** Something that an error says does not exist. */
export interface MissingThing {
  what: (typeof MISSING_THINGS)[number];
  name: string;
  /** A module's language. The same name in another language is another package, with another installer. */
  language?: string;
}

/** A failure with each stage's result, for `waysign explain` and for matching one error of several. */
export interface Examination {
  failure: Failure | undefined;
  /** With two or more distinct errors, the fingerprint that each would have had alone. Otherwise empty. */
  parts: string[];
  stages: {
    /** The output, cleaned and redacted. */
    text: string;
    /** One sentence on why this is a failure, or is none. */
    verdict: string;
    /** The errors that enter the signature, as they were found and after normalisation. */
    errors: { found: string; normalised: string }[];
  };
}
