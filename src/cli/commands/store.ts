import { EXIT } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { formatAge } from "../../base/time/duration.ts";
import type { ResultOf } from "../../operations/operation.ts";
import { dbBackup, dbRestore } from "../../operations/store/backup.ts";
import { daemonStatus, daemonStop } from "../../operations/store/daemon.ts";
import { dbMigrate, dbStatus, type StoreView } from "../../operations/store/db.ts";
import { projectLink, sync } from "../../operations/store/sync.ts";
import { lines, sections, wrap } from "../../render/text/layout.ts";
import { renderBackup, renderRestore } from "../../render/upkeep.ts";
import { Workspace } from "../../workspace/workspace.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";

function renderSync(result: ResultOf<typeof sync>): string {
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

function renderStores({ board, knowledge }: ResultOf<typeof dbStatus>): string {
  return sections(renderStore("Board", board), renderStore("Knowledge base", knowledge));
}

function renderDaemon({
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

const daemonRun: CliCommand = {
  name: "daemon run",
  summary: "Be the daemon. waysign starts this by itself.",
  example: "daemon run",
  hidden: true,
  async execute({ caller }) {
    const { runDaemon } = await import("../../daemon/daemon.ts");
    const ended = runDaemon(await Workspace.open({ ...caller, ignoresRepository: true }));
    // Nothing may outlive the lock, least of all the embedded database.
    return process.exit(
      await ended.then(
        () => EXIT.ok,
        () => EXIT.internal,
      ),
    );
  },
};

export const commands: CliCommand[] = [
  operationCommand(sync, { example: "sync", render: renderSync }),
  operationCommand(dbStatus, { example: "db status", render: renderStores }),
  operationCommand(dbMigrate, { example: "db migrate", render: renderStores }),
  operationCommand(dbBackup, {
    example: "db backup waysign.jsonl.gz",
    positional: ["file"],
    render: renderBackup,
  }),
  operationCommand(dbRestore, {
    example: "db restore waysign.jsonl.gz",
    positional: ["file"],
    render: renderRestore,
  }),
  operationCommand(daemonStatus, {
    example: "daemon status",
    render: renderDaemon,
  }),
  operationCommand(daemonStop, {
    example: "daemon stop",
    opening: { ignoresRepository: true, ignoresSettings: true },
    render: ({ stopped_pids: pids }) =>
      lines(...pids.map((pid) => `The daemon (pid ${pid}) has ended.`)) || "The daemon is not running.",
  }),
  daemonRun,
  operationCommand(projectLink, {
    example: "project link git.example/team/shop --yes",
    positional: ["name"],
    render: ({ project }) => wrap(`This repository is now part of ${project}.`),
  }),
];
