import { compileGlob, matchesPath } from "../../../coord/reservations/overlap.ts";
import { normaliseOrigin } from "../git/origin.ts";

/** Whether a project's name fits a name or a glob. `*` does not match a slash, and `**` does. */
export function matchesProject(pattern: string, name: string): boolean {
  return pattern === name || matchesPath([compileGlob(pattern.toLowerCase())], name.toLowerCase());
}

/** Turns a name or a glob that was pasted as a remote's address into the form `host/team/shop`. */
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
