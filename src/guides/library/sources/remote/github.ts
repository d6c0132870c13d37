// Reads a GitHub repository as sources, through a shallow, partial clone that fetches only the files to be
// read.
import { devNull } from "node:os";
import { type Env, pathWithin } from "../../../../core/files/paths.ts";
import { withoutGitLocation } from "../../../../core/git/git.ts";
import { readInRepository } from "../folder.ts";
import { CLONE, REF_PARTS_MAX } from "../limits.ts";
import type { ReadSourceOptions } from "../options.ts";
import { filesOfRepository, hasProseFormat, holdsNotes, isDocumentation } from "../repository.ts";
import { ProgramFailed, runProgram } from "../run-program.ts";
import type { SourceOutcome } from "../source.ts";
import { UnreadableSource } from "../unreadable.ts";
import { blobAddress, type GitHubLocation } from "./github-address.ts";
import { inTemporaryFolder } from "./temporary-folder.ts";

type Git = (args: readonly string[], input?: string) => Promise<string>;

const DEFAULT_BRANCH = "HEAD";
const COMMIT = /^[0-9a-f]{40}$/;
const SHALLOW = ["--quiet", "--depth=1", "--no-tags", "--filter=blob:none"];
const SETTINGS = [
  "-c",
  `core.hooksPath=${devNull}`,
  "-c",
  "core.fsmonitor=false",
  "-c",
  "maintenance.auto=false",
];
const NEVER_ASK = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
};
const CLONE_IT =
  "Check the address. If the repository is private or large, clone it yourself and add the folder.";

export function readGitHub(
  location: GitHubLocation,
  options: ReadSourceOptions,
): AsyncGenerator<SourceOutcome> {
  return inTemporaryFolder(async function* (root) {
    options.progress?.(`Cloning ${location.repository}`);
    const git = gitIn(root, options.env);
    await git(["clone", ...SHALLOW, "--no-checkout", "--origin=origin", "--", location.remote, "."]);
    const { commit, ref, inner } = await resolveRef(git, location.parts);

    await git(["read-tree", commit]);
    const paths = pathsToRead(await filesOfRepository(root, options.env), inner);
    await checkOutOnly(git, commit, paths);

    const addressOf = (path: string): string => blobAddress(location, ref, pathWithin(root, path) ?? "");
    for await (const outcome of readInRepository(root, paths, options)) {
      if (outcome.kind === "unreadable") yield { ...outcome, address: addressOf(outcome.address) };
      else yield { ...outcome, source: { ...outcome.source, address: addressOf(outcome.source.address) } };
    }
  });
}

function gitIn(cwd: string, callerEnv: Env): Git {
  const env = { ...withoutGitLocation(callerEnv), ...NEVER_ASK, GIT_LFS_SKIP_SMUDGE: "1" };
  return (args, input = "") =>
    runProgram("git", [...SETTINGS, ...args], {
      ...CLONE,
      cwd,
      env,
      input: Buffer.from(input),
      next: CLONE_IT,
    });
}

/**
 * Splits `parts` into a ref and a path. A branch's name may contain slashes, so ever longer prefixes are
 * fetched until one exists.
 */
async function resolveRef(
  git: Git,
  parts: readonly string[],
): Promise<{ commit: string; ref: string; inner: string }> {
  if (parts.length === 0) return { commit: "HEAD", ref: DEFAULT_BRANCH, inner: "" };
  const defaultBranch = (await git(["branch", "--show-current"])).trim();
  for (let count = 1; count <= Math.min(parts.length, REF_PARTS_MAX); count++) {
    const [name, inner] = [parts.slice(0, count).join("/"), parts.slice(count).join("/")];
    if (name === defaultBranch || name === DEFAULT_BRANCH)
      return { commit: "HEAD", ref: DEFAULT_BRANCH, inner };
    // A commit's hash is replaced by HEAD in the source's address, so that a file keeps one card from commit
    // to commit.
    if (await tryFetch(git, name))
      return { commit: "FETCH_HEAD", ref: COMMIT.test(name) ? DEFAULT_BRANCH : name, inner };
  }
  throw new UnreadableSource("the repository has no such branch, tag or commit", "Check the address.");
}

async function tryFetch(git: Git, ref: string): Promise<boolean> {
  try {
    await git(["fetch", ...SHALLOW, "--", "origin", ref]);
    return true;
  } catch (error) {
    if (error instanceof ProgramFailed) return false;
    throw error;
  }
}

function pathsToRead(paths: readonly string[], inner: string): string[] {
  if (paths.includes(inner)) return [inner];
  if (inner) return paths.filter((path) => path.startsWith(`${inner}/`) && hasProseFormat(path));
  return paths.filter(holdsNotes(paths) ? hasProseFormat : isDocumentation);
}

/**
 * Uses a sparse checkout, which fetches all the files in one request. Checking out paths would make a request
 * for each.
 */
async function checkOutOnly(git: Git, commit: string, paths: readonly string[]): Promise<void> {
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[\n ]/g, "?")}`);
  await git(["read-tree", "--empty"]);
  await git(["sparse-checkout", "set", "--no-cone", "--stdin"], patterns.join("\n"));
  await git(["read-tree", "--reset", "-u", commit]);
}
