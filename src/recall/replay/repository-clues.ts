// Clues to the repository in which a session worked: hashes of the commits and remotes that git printed in
// its transcript. By these, a worktree that has been deleted can still be matched to its project.
import { normaliseOrigin } from "../../core/git/origin.ts";
import { gitIn, type Repository } from "../../core/git/repository.ts";
import { derivedId } from "../../core/hash.ts";

const LOOKS_AT_HISTORY = /\bgit (?:--no-pager )?(?:log|commit|push|pull|fetch)\b/;
/** A command that changes its folder may print another repository's commits. */
const LOOKS_ELSEWHERE = /\bgit -C\b|(?:^|[\s;&(])(?:cd|pushd) /;
/**
 * Matches a commit as `git log --oneline` and `git commit` print it. The start of the subject is part of the
 * clue, since seven hex digits alone would soon turn up in two projects by chance.
 */
const COMMIT = /^(?:\[\S+ )?([0-9a-f]{7})[0-9a-f]{0,5}\]? (?:\([^()\n]*\) )?(.{1,30})/gm;
const REMOTE = /^(?:To|From) (\S+)$/gm;
const SEARCHED_CHARS_MAX = 2000;
const OWN_COMMITS_MAX = 20_000;
const CLUE_DIGITS = 16;

export function cluesIn(command: string, output: string): string[] {
  if (!LOOKS_AT_HISTORY.test(command) || LOOKS_ELSEWHERE.test(command)) return [];
  const start = output.slice(0, SEARCHED_CHARS_MAX);
  const remotes = [...start.matchAll(REMOTE)].flatMap(([, address = ""]) => normaliseOrigin(address) ?? []);
  return [...commitsIn(start), ...remotes.map(clueOf)];
}

export function cluesOf(repository: Repository, origin: string): string[] {
  const log = gitIn(repository, [
    "log",
    "--all",
    "--abbrev=7",
    "--format=%h %s",
    `--max-count=${OWN_COMMITS_MAX}`,
  ]);
  return [...commitsIn(log.stdout), clueOf(origin)];
}

function commitsIn(output: string): string[] {
  return [...output.matchAll(COMMIT)].map(([, id, subject]) => clueOf(`${id} ${subject}`));
}

const clueOf = (text: string): string => derivedId(CLUE_DIGITS, text);
