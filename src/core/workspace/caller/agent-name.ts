import { basename } from "node:path";
import { WaysignError } from "../../errors.ts";
import { AGENT_NAME_CHARS_MAX } from "../../limits.ts";
import { anyScript } from "../../text/any-script.ts";
import { slug } from "../../text/text.ts";
import type { Workspace } from "../workspace.ts";

const NAME = anyScript(String.raw`^[\p{L}\p{N}][\p{L}\p{M}\p{N}._:/-]*$`);
/** In mail, these names mean everybody, a task's holder and the board itself, so no agent may have one. */
const RESERVED = /^(all|T-\d+|waysign)$/i;
const FOLDER_CHARS_MAX = 20;

/** The name given by `--as` or WAYSIGN_AGENT, if any. */
export function statedName({ caller, redact }: Workspace): string | undefined {
  const name = caller.as ?? (caller.env.WAYSIGN_AGENT?.trim() || undefined);
  if (name === undefined || isUsable(name, redact)) return name;
  throw new WaysignError("bad_input", {
    message: `The name in ${caller.as === undefined ? "WAYSIGN_AGENT" : "--as"} cannot be an agent's name.`,
    next:
      `Use up to ${AGENT_NAME_CHARS_MAX} letters, digits and . _ - : / starting with a letter or digit, ` +
      'and not "all", "waysign", a task id or a secret.',
  });
}

/**
 * A name for a new agent, such as `claude-shop`. It has the worktree's folder, since that is how a person
 * tells agents apart.
 */
export function suggestedName({ repository, redact }: Workspace, host?: string): string {
  const folder = repository ? slug(redact(basename(repository.worktree)), FOLDER_CHARS_MAX) : "personal";
  const name = [host, folder].filter(Boolean).join("-");
  return [name, `${name}-agent`].find((candidate) => isUsable(candidate, redact)) ?? "agent";
}

/** A subagent's name. The parent's is cut, to leave room for the number that tells it from its siblings. */
export function subagentName(parentName: string): string {
  return `${[...parentName].slice(0, AGENT_NAME_CHARS_MAX / 2).join("")}/sub`;
}

function isUsable(name: string, redact: Workspace["redact"]): boolean {
  return (
    name.length <= AGENT_NAME_CHARS_MAX &&
    NAME(name).test(name) &&
    !RESERVED.test(name) &&
    redact(name) === name
  );
}
