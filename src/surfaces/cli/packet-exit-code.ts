import { EXIT } from "../../core/errors.ts";
import type { SearchResult } from "../../recall/operations/search.ts";
import { hasUsableFix, type Packet } from "../../recall/packet/packet.ts";

/**
 * The exit code of `recall`. If the knowledge base could not be searched, that is never reported as "no
 * match".
 */
export function recallExitCode(packet: Packet): number {
  if (hasUsableFix(packet)) return EXIT.ok;
  return packet.mode === "degraded" ? EXIT.unavailable : EXIT.notFound;
}

/** For `search` and `ask`. A task that is named is found, whatever else could not be searched. */
export function searchExitCode(result: Packet & Partial<Pick<SearchResult, "tasks">>): number {
  const { mode, matches, tasks = [] } = result;
  const isFound = mode === "full" ? matches.length + tasks.length > 0 : tasks[0]?.match === "exact";
  return isFound ? EXIT.ok : recallExitCode(result);
}
