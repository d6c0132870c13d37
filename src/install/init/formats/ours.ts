// Which entries of a host's settings are waysign's, and what of the user's is to stay in them.
import { IF_ON } from "../../../../hooks/shared/contract.ts";
import { objectOf } from "../../../../hooks/shared/payload.ts";

/** The call and nothing else, as `init` or a person writes it. A longer line is the user's. */
const HOOK_LINE =
  /^(?:'.*\/waysign-hook'|(?:\S*\/)?waysign-hook) \w+(?: --if-on)?(?: 2>\/dev\/null \|\| echo '[^']*')?$/;

export function isOurItem(item: unknown): boolean {
  const { hooks, insert, command, id } = objectOf(item);
  const members = hooks ?? insert;
  if (Array.isArray(members)) return members.length > 0 && members.every(isOurItem);
  return HOOK_LINE.test(String(command)) || /^waysign-(hook|mcp)$/.test(String(id));
}

/** One that the user wrote under our name is neither changed nor removed. */
export function isOurServer(found: unknown, wanted: unknown): boolean {
  return covers(found, wanted) || Object.values(objectOf(found)).flat().includes(IF_ON);
}

/** The user may have added keys and arguments, and chosen another timeout. */
export function covers(found: unknown, wanted: unknown): boolean {
  if (typeof wanted === "number") return typeof found === "number";
  if (typeof wanted !== "object" || wanted === null) return found === wanted;
  if (Array.isArray(wanted))
    return Array.isArray(found) && wanted.every((item) => found.some((other) => covers(other, item)));
  return Object.entries(wanted).every(([key, value]) => covers(objectOf(found)[key], value));
}

/** `wanted`, with what the user has added to `found`. */
export function updated(found: unknown, wanted: unknown): unknown {
  if (covers(found, wanted)) return found;
  if (typeof wanted !== "object" || wanted === null) return wanted;
  if (Array.isArray(wanted)) return updatedList(Array.isArray(found) ? found : [], wanted);
  const own = Object.entries(wanted).map(([key, value]) => [key, updated(objectOf(found)[key], value)]);
  return { ...objectOf(found), ...Object.fromEntries(own) };
}

function updatedList(found: readonly unknown[], wanted: readonly unknown[]): unknown[] {
  if (typeof wanted[0] === "object") return wanted.map((item, index) => updated(found[index], item));
  // What stands before `mcp` is the program.
  const added = found.slice(found.indexOf("mcp") + 1).filter((word) => !wanted.includes(word));
  return [...wanted, ...added];
}
