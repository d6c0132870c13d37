import { compileGlob, matchesPath } from "../../coord/reservations/overlap.ts";

/** A project's name, or a glob: `*` stays between two slashes, and `**` does not. */
export function matchesProject(pattern: string, name: string): boolean {
  return pattern === name || matchesPath([compileGlob(pattern.toLowerCase())], name.toLowerCase());
}
