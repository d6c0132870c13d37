import type { Env } from "../core/files/paths.ts";
import type { Missing } from "./causes/missing.ts";

/** What a command left behind, as it was seen: nothing here is redacted yet. */
export interface CommandResult {
  output: string;
  /** The shell line, pipes and all. */
  command?: string;
  /** Without one, the command counts as failed. A signal is 128 plus its number. */
  exitCode?: number;
  /** The host does not tell the exit code. Give 0, and the output decides as it does behind a pipe. */
  hidesExit?: boolean;
  /** Where the output was made, which may be on another machine. */
  cwd?: string;
  worktree?: string;
  home?: string;
  /** Of the tools involved, such as `{ node: "20.1.0" }`. */
  versions?: Record<string, string>;
  /** The variables that the command was given, where they are known. Only a hash of them is kept. */
  environment?: Env;
}

/** One failure, told apart from all others. Every text is redacted, bounded and well-formed. */
export interface Failure {
  /** The first 12 hex digits of sha256(category + "\0" + signature). */
  fingerprint: string;
  /** The version of the rules that made the fingerprint. */
  rulesVersion: number;
  category: string;
  /** The program that failed, launchers aside. */
  tool: string | null;
  /** Such as TS2322 or ENOENT. */
  code: string | null;
  headline: string;
  signature: string;
  excerpt: string;
  /** A retry may be enough, as after a rate limit or a timeout. */
  transient: boolean;
  /** Empty where the output names none. Missing in what rules before version 4 have stored. */
  causes?: Cause[];
}

/** One error of a failure, with the keys by which it is known again in another output. */
export interface Cause {
  /** Of this very error, without the test, the entry point and line numbers. */
  key: string;
  /** Of its kind: its words without their particulars, or its lint rule. No patch is found by it. */
  broadKey?: string;
  /** Of its kind, whichever operand it is about and whatever is missing. For the few remedies that need no name. */
  anyNameKey?: string;
  /** Its message, shortened. */
  text: string;
  missing?: Missing;
  rule?: string;
  /** The first test that failed with it. */
  test?: string;
}

/** An analysis with its working shown, for people and for matching one error of several. */
export interface Examination {
  failure: Failure | undefined;
  /** Of two or more distinct errors, the fingerprint that each would have had alone. */
  parts: string[];
  stages: {
    /** The output, cleaned and redacted. */
    text: string;
    /** One sentence on why this is a failure, or is none. */
    verdict: string;
    /** The errors that count. */
    errors: { found: string; normalised: string }[];
  };
}
