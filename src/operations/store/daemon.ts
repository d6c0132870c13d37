import * as z from "zod/mini";
import { logFile } from "../../base/log.ts";
import { settledDaemon, stopDaemon } from "../../sync/daemon/control.ts";
import { daemonPlace, knowledgeAddress } from "../../sync/daemon/place.ts";
import { defineOperation } from "../operation.ts";

export const daemonStatus = defineOperation({
  name: "daemon status",
  summary: "See whether the daemon runs.",
  input: z.object({}),
  async run({ workspace }) {
    const note = await settledDaemon(daemonPlace(workspace));
    return {
      running: note !== undefined,
      pid: note?.process.pid ?? null,
      ready: Boolean(note?.socket),
      version: note?.version ?? null,
      started_at: note?.startedAt ?? null,
      knowledge_base: knowledgeAddress(workspace),
      log: logFile(workspace.folders),
    };
  },
});

export const daemonStop = defineOperation({
  name: "daemon stop",
  summary: "End the daemon. It starts again when it is needed.",
  input: z.object({}),
  async run({ workspace, report }) {
    report.progress("Waiting for the daemon to end");
    const note = await stopDaemon(daemonPlace(workspace));
    return { running: false, pid: null, stopped_pid: note?.process.pid ?? null };
  },
});
