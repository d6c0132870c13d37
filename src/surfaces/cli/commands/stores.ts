import { EXIT } from "../../../core/errors.ts";
import { lines, wrap } from "../../../core/terminal/layout.ts";
import { Workspace } from "../../../core/workspace/workspace.ts";
import { projectLink } from "../../../fixes/operations/sync.ts";
import { dbBackup, dbRestore } from "../../../knowledge/operations/backup.ts";
import { daemonStatus, daemonStop } from "../../../knowledge/operations/daemon.ts";
import { dbMigrate, dbStatus } from "../../../knowledge/operations/db.ts";
import { renderBackup, renderRestore } from "../../../knowledge/operations/render-backup.ts";
import { renderDaemon } from "../../../knowledge/operations/render-daemon.ts";
import { renderStores } from "../../../knowledge/operations/render-db.ts";
import { sync } from "../../../work/sharing/operations.ts";
import { renderSync } from "../../../work/sharing/render.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";

const daemonRun: CliCommand = {
  name: "daemon run",
  summary: "Be the daemon. waysign starts this by itself.",
  example: "daemon run",
  hidden: true,
  async execute({ caller }) {
    const { runDaemon } = await import("../../daemon/daemon.ts");
    const ended = runDaemon(await Workspace.open({ ...caller, ignoresRepository: true }));
    // The daemon has released its lock, so nothing of it may go on running, least of all the embedded
    // database.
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
    workspaceOptions: { ignoresRepository: true, ignoresSettings: true },
    render: ({ stopped_pids: pids }) =>
      lines(...pids.map((pid) => `The daemon (pid ${pid}) has ended.`)) || "The daemon is not running.",
  }),
  daemonRun,
  operationCommand(projectLink, {
    example: "project link git.example/team/shop --yes",
    positional: ["name"],
    render: ({ project_title: title }) => wrap(`This repository is now part of ${title}.`),
  }),
];
