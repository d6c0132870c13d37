import { hostname } from "node:os";
import { derivedId } from "../../hash.ts";
import { MACHINE_NAME_CHARS_MAX } from "../../limits.ts";
import type { Workspace } from "../workspace.ts";

/**
 * This machine, as the knowledge base knows it. Many are called "localhost", so the id also covers the data
 * folder.
 */
export function senderOf({ config, folders, redact }: Workspace): { machine: string; machineId: string } {
  const machine = redact(config.settings.machine ?? hostname()).slice(0, MACHINE_NAME_CHARS_MAX);
  return { machine, machineId: derivedId(16, "machine", machine, folders.data) };
}
