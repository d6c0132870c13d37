// Recognises waysign's entries in a host's settings, and updates them without losing what the user added.

import { HOOK_TOOL, IF_ON } from "../../../../hooks/shared/contract.ts";
import { objectOf } from "../../../../hooks/shared/payload.ts";
import { SERVER_NAME } from "../../../../hooks/shared/setup-entries.ts";

/**
 * A command line that only calls waysign-hook, as `init` or a person would write it. A line that does
 * anything more belongs to the user.
 */
const HOOK_LINE =
  /^(?:'.*\/waysign-hook'|(?:\S*\/)?waysign-hook)(?: wait)? \w+(?: --if-on)?(?: --check-server)?(?: 2>\/dev\/null \|\| echo '[^']*')?$/;

export function isOurItem(item: unknown): boolean {
  const { hooks, insert, command, bash, id, server, tool } = objectOf(item);
  const members = hooks ?? insert;
  if (Array.isArray(members)) return members.length > 0 && members.every(isOurItem);
  if (server === SERVER_NAME && tool === HOOK_TOOL) return true;
  return HOOK_LINE.test(String(command ?? bash)) || /^waysign-(hook|mcp)$/.test(String(id));
}

/** An event may have two of waysign's hooks: the usual one, and the one that starts a waiter. */
export function isWaiterItem(item: unknown): boolean {
  const { hooks, command } = objectOf(item);
  return Array.isArray(hooks) ? hooks.some(isWaiterItem) : /waysign-hook'? wait /.test(String(command));
}

/**
 * An MCP server that the user configured under waysign's name is not ours, and is never changed or removed.
 */
export function isOurServer(found: unknown, wanted: unknown): boolean {
  return covers(found, wanted) || Object.values(objectOf(found)).flat().includes(IF_ON);
}

/**
 * Whether `found` contains all of `wanted`. Extra keys and arguments are allowed, and any number matches,
 * because the user may have chosen another timeout.
 */
export function covers(found: unknown, wanted: unknown): boolean {
  if (typeof wanted === "number") return typeof found === "number";
  if (typeof wanted !== "object" || wanted === null) return found === wanted;
  if (Array.isArray(wanted))
    return Array.isArray(found) && wanted.every((item) => found.some((other) => covers(other, item)));
  return Object.entries(wanted).every(([key, value]) => covers(objectOf(found)[key], value));
}

/** Returns `wanted`, merged with whatever the user has added to `found`. */
export function mergeEntry(found: unknown, wanted: unknown): unknown {
  if (covers(found, wanted)) return found;
  if (typeof wanted !== "object" || wanted === null) return wanted;
  if (Array.isArray(wanted)) return mergeList(Array.isArray(found) ? found : [], wanted);
  // The keys of one type of hook, its timeout among them, mean nothing to another.
  if ("type" in wanted && wanted.type !== (objectOf(found).type ?? wanted.type)) return wanted;
  const own = Object.entries(wanted).map(([key, value]) => [key, mergeEntry(objectOf(found)[key], value)]);
  return { ...objectOf(found), ...Object.fromEntries(own) };
}

function mergeList(found: readonly unknown[], wanted: readonly unknown[]): unknown[] {
  if (typeof wanted[0] === "object") return wanted.map((item, index) => mergeEntry(found[index], item));
  // The words up to `mcp` name the program, which may have moved. Only arguments after it are the user's.
  const added = found.slice(found.indexOf("mcp") + 1).filter((word) => !wanted.includes(word));
  return [...wanted, ...added];
}
