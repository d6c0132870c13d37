import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile } from "../../core/files/files.ts";
import type { Call, DaemonPaths } from "../../knowledge/daemon/paths.ts";

export function waitingCalls(place: DaemonPaths): string[] {
  const names = readdirSync(place.calls).filter((name) => name.endsWith(".json"));
  return names.map((name) => join(place.calls, name));
}

/** Each is moved away before it is read, so a call that comes meanwhile is a new file and is not lost. */
export function takeCalls(place: DaemonPaths): Call[] {
  const taken = join(place.folder, "call.taken");
  return waitingCalls(place).flatMap((path) => {
    renameSync(path, taken);
    const call = readJsonFile<Call>(taken);
    rmSync(taken);
    return call ?? [];
  });
}
