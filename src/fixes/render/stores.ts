import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, sections, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { daemonStatus } from "../../knowledge/daemon/operations.ts";
import type { dbStatus, StoreView } from "../../knowledge/operations/db.ts";
import type { sync } from "../operations/sync.ts";

export function renderSync(result: ResultOf<typeof sync>): string {
  const { pushed, pulled, pending, set_aside, moved_from, knowledge_base, project } = result;
  return lines(
    moved_from &&
      wrap(
        `Moved this board from ${moved_from} to ${knowledge_base}, and sent it the fixes of ${project}, with the failures that this board holds. \`waysign team join\` brings its whole history.`,
      ),
    `Sent ${plural(pushed, "event")} and fetched ${plural(pulled, "fix", "fixes")}.`,
    pending > 0 && `${plural(pending, "event")} still to send.`,
    set_aside > 0 && `${plural(set_aside, "event")} set aside, which the knowledge base cannot accept.`,
    ...result.warnings.map((warning) => wrap(warning)),
  );
}

function renderStore(title: string, store: StoreView & { applied?: string[] }): string {
  const { engine, location, version, latest, pending, applied = [] } = store;
  return lines(
    `${title}: ${engine}, schema version ${version}${version === latest ? ", up to date" : ` (this waysign has ${latest})`}`,
    wrap(location, "  "),
    pending.length > 0 && wrap(`Pending: ${pending.join(", ")}`, "  "),
    applied.length > 0 && wrap(`Applied now: ${applied.join(", ")}`, "  "),
  );
}

export function renderStores({ board, knowledge }: ResultOf<typeof dbStatus>): string {
  return sections(renderStore("Board", board), renderStore("Knowledge base", knowledge));
}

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
