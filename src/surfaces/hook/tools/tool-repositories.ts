// The repositories that a tool call works in, beside the one around its host's folder.
import { dirname, resolve } from "node:path";
import type { Tool } from "../../../../hooks/event.ts";
import { type Env, pathWithin } from "../../../core/files/paths.ts";
import { findRepository, type Repository } from "../../../core/git/repository.ts";
import { foldersOf } from "../../../fingerprint/classification/folders.ts";
import { operandsOf, roleOf } from "../../../fingerprint/classification/programs.ts";
import { shellSteps } from "./shell-steps.ts";

const PLACES_TRIED_MAX = 20;
/** Spares most commands the parsing. */
const MAY_LEAVE = /\b(?:cd|pushd)\b| -C| --(?:prefix|cwd|dir)/;

/** An edit may reach into several. A command counts for one, so that its failure is recorded once. */
export function otherRepositoriesOf(
  tool: Tool,
  cwd: string,
  home: Repository | undefined,
  env: Env,
): Repository[] {
  const found = [...new Set(placesOf(tool, cwd, home !== undefined))]
    .filter((place) => !home || pathWithin(home.worktree, place) === undefined)
    .slice(0, PLACES_TRIED_MAX)
    .flatMap((place) => findRepository(place, env) ?? [])
    .filter(({ commonDir }) => commonDir !== home?.commonDir);
  return tool.kind === "shell" ? found.slice(0, 1) : found;
}

/** The likeliest first. */
function placesOf(tool: Tool, cwd: string, hasHome: boolean): string[] {
  if (tool.kind === "edit") return tool.paths.map((path) => dirname(resolve(cwd, path)));
  if (tool.kind !== "shell") return [];
  const start = resolve(cwd, tool.cwd ?? ".");
  if (hasHome && !MAY_LEAVE.test(tool.command)) return [start];
  const steps = shellSteps(tool.command);
  const folders = foldersOf(steps, start);
  // From inside a repository, a command belongs to another only if it ends up there.
  if (hasHome) return folders.slice(-1);
  const named = steps.flatMap((step, index) => {
    const onlyLooks = roleOf(step) !== "works" && !step.args.includes("-i");
    const paths = [...step.outputs, ...(onlyLooks ? [] : [step.words[0] ?? "", ...operandsOf(step)])];
    return paths.map((path) => resolve(folders[index] ?? cwd, path));
  });
  return [...folders.toReversed(), ...named];
}
