import { EXIT } from "../../core/errors.ts";
import { hasUsableFix, type Packet } from "../../recall/packet/packet.ts";

/**
 * The exit code of `recall`. If the knowledge base could not be searched, that is never reported as "no
 * match".
 */
export function recallExitCode(packet: Packet): number {
  if (hasUsableFix(packet)) return EXIT.ok;
  return packet.mode === "degraded" ? EXIT.unavailable : EXIT.notFound;
}

export function searchExitCode(packet: Packet): number {
  return packet.mode === "full" && packet.matches.length > 0 ? EXIT.ok : recallExitCode(packet);
}
