import { compileGlob, matchesPath } from "../../../coord/reservations/overlap.ts";
import { normaliseOrigin } from "../git/origin.ts";

/** A project's name, or a glob: `*` stays between two slashes, and `**` does not. */
export function matchesProject(pattern: string, name: string): boolean {
  return pattern === name || matchesPath([compileGlob(pattern.toLowerCase())], name.toLowerCase());
}

/** As projects are named, from a name or a glob that was pasted as a remote's address. */
export function projectPattern(typed: string): string {
  const address = /^root:/i.test(typed) ? undefined : normaliseOrigin(typed);
  return (
    address ??
    typed
      .trim()
      .replace(/(\.git)?\/*$/i, "")
      .toLowerCase()
  );
}
