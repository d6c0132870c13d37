import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, wrap } from "../../core/terminal/layout.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { daemonStatus } from "./daemon.ts";

export function renderDaemon({
  pid,
  ready,
  started_at,
  knowledge_base,
  log,
}: ResultOf<typeof daemonStatus>): string {
  if (!started_at) return "The daemon is not running. It starts when it is needed.";
  const state = `The daemon is ${ready ? "running" : "starting"} (pid ${pid}, started ${formatAge(started_at)}).`;
  return lines(state, wrap(`It serves ${knowledge_base}`), wrap(`Its log is ${log}`));
}
