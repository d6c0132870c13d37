// What a transcript shows of its repository, by which a worktree that is gone is still known to belong to it.
import { normaliseOrigin } from "../../core/git/origin.ts";
import type { Repository } from "../../core/git/repository.ts";
import { gitIn } from "../../core/git/repository.ts";
import { derivedId } from "../../core/hash.ts";

const LOOKS_AT_HISTORY = /\bgit (?:--no-pager )?(?:log|commit|push|pull|fetch)\b/;
/** Then the output may be another repository's. */
const LOOKS_ELSEWHERE = /\bgit -C\b|(?:^|[\s;&(])(?:cd|pushd) /;
/** As `git log --oneline` and `git commit` print one. Seven digits alone would soon be found in two projects. */
const COMMIT = /^(?:\[\S+ )?([0-9a-f]{7})[0-9a-f]{0,5}\]? (?:\([^()\n]*\) )?(.{1,30})/gm;
const REMOTE = /^(?:To|From) (\S+)$/gm;
const SEARCHED_CHARS_MAX = 2000;
const OWN_COMMITS_MAX = 20_000;
const SIGN_DIGITS = 16;

export function signsIn(command: string, output: string): string[] {
  if (!LOOKS_AT_HISTORY.test(command) || LOOKS_ELSEWHERE.test(command)) return [];
  const start = output.slice(0, SEARCHED_CHARS_MAX);
  const remotes = [...start.matchAll(REMOTE)].flatMap(([, address = ""]) => normaliseOrigin(address) ?? []);
  return [...commitsIn(start), ...remotes.map(signOf)];
}

export function signsOf(repository: Repository, origin: string): string[] {
  const log = gitIn(repository, [
    "log",
    "--all",
    "--abbrev=7",
    "--format=%h %s",
    `--max-count=${OWN_COMMITS_MAX}`,
  ]);
  return [...commitsIn(log.stdout), signOf(origin)];
}

function commitsIn(output: string): string[] {
  return [...output.matchAll(COMMIT)].map(([, id, subject]) => signOf(`${id} ${subject}`));
}

const signOf = (text: string): string => derivedId(SIGN_DIGITS, text);
