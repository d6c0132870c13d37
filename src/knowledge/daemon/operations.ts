import * as z from "zod/mini";
import { logFile } from "../../core/log.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { addressOf, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import { settledDaemon, stopAllDaemons } from "./control.ts";
import { daemonPaths } from "./paths.ts";

export const daemonStatus = defineOperation({
  name: "daemon status",
  summary: "See whether the daemon runs.",
  input: z.object({}),
  async run({ workspace }) {
    const base = knowledgeLocationOf(workspace);
    const note = await settledDaemon(daemonPaths(workspace, base));
    return {
      running: note !== undefined,
      pid: note?.process.pid ?? null,
      ready: Boolean(note?.socket),
      version: note?.version ?? null,
      started_at: note?.startedAt ?? null,
      knowledge_base: addressOf(workspace, base),
      log: logFile(workspace.folders),
    };
  },
});

export const daemonStop = defineOperation({
  name: "daemon stop",
  summary: "End your daemons. Each starts again when it is needed.",
  input: z.object({}),
  async run({ workspace, report }) {
    report.progress("Waiting for the daemon to end");
    const notes = await stopAllDaemons(workspace.folders);
    return { running: false, pid: null, stopped_pids: notes.map((note) => note.process.pid) };
  },
});
