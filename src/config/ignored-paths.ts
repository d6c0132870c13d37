import { compileGlob, matchesPath } from "../../coord/reservations/overlap.ts";
import type { Config } from "./load.ts";

/** As in .gitignore: a name without a slash counts at any depth, and a folder covers all below it. */
export function isIgnoredPath({ settings }: Config, path: string): boolean {
  const globs = settings["capture.ignore_paths"].map((pattern) => {
    const bare = pattern.normalize("NFC").replace(/\/$/, "");
    return compileGlob(`${bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`}/**`);
  });
  return matchesPath(globs, path);
}
