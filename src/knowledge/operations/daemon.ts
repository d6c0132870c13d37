import * as z from "zod/mini";
import { logFile } from "../../core/log.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { addressOf, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import { stopAllDaemons, waitForDaemonState } from "../daemon/control.ts";
import { daemonPaths } from "../daemon/paths.ts";

export const daemonStatus = defineOperation({
  name: "daemon status",
  summary: "See whether the daemon runs.",
  input: z.object({}),
  async run({ workspace }) {
    const location = knowledgeLocationOf(workspace);
    const state = await waitForDaemonState(daemonPaths(workspace, location));
    return {
      running: state !== undefined,
      pid: state?.process.pid ?? null,
      ready: Boolean(state?.socket),
      version: state?.version ?? null,
      started_at: state?.startedAt ?? null,
      knowledge_base: addressOf(workspace, location),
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
    const states = await stopAllDaemons(workspace.folders);
    return { running: false, pid: null, stopped_pids: states.map((state) => state.process.pid) };
  },
});
