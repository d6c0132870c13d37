// The program `waysign-hook wait HOST`. A host starts it in the background when a session goes idle, beside
// the usual hook and with the same payload. It watches the session's boards, and asks the host for a turn
// when coord/waking.ts says so. It marks no mail as read, so a waiter that dies loses nothing.
import { existsSync } from "node:fs";
import type { Agent } from "../../../coord/agents/agent.ts";
import { agentByHandle } from "../../../coord/agents/agent.ts";
import { isLiveAgent } from "../../../coord/agents/liveness.ts";
import { boardFile } from "../../../coord/open.ts";
import { isSameIdentity } from "../../../coord/runtime.ts";
import { BoardFault } from "../../../coord/sqlite/fault.ts";
import {
  isDueToWake,
  isIdle,
  markUnpromptedAsIdle,
  recordWake,
  registerWaiter,
  sessionObstacle,
  waiterOf,
} from "../../../coord/waking.ts";
import type { HostEvent } from "../../../hooks/event.ts";
import { HOST_TIMEOUT_MS, WAITER_MS_MAX } from "../../../hooks/shared/contract.ts";
import { WAKERS } from "../../../hooks/wakers.ts";
import type { Env } from "../../core/files/paths.ts";
import { loadConfig } from "../../core/settings/load.ts";
import type { Settings } from "../../core/settings/settings.ts";
import { ownIdentity, uptimeMs } from "../../core/system/machine.ts";
import { SECOND } from "../../core/time/duration.ts";
import { sessionHandle } from "../../core/workspace/caller/identity.ts";
import { switchState } from "../../core/workspace/switch.ts";
import { boardChanges } from "../../core/workspace/watch.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { logNotice } from "../../recall/notices/notice-log.ts";
import { offerNextTask } from "../../work/leading/offer.ts";
import { mayWake } from "../../work/mail/delivery.ts";
import { wakingText } from "../../work/mail/notice.ts";
import { writeOut } from "./hook-streams.ts";
import type { HookOrigin } from "./session/session-agent.ts";
import { targetBoardsOf } from "./session/target-boards.ts";

/** How often the waiter looks for what changes no board, such as the death of its host. */
const TICK_MS = 2 * SECOND;

export async function runWaiter(origin: HookOrigin, event: HostEvent, env: Env): Promise<void> {
  const waker = WAKERS[origin.host.name];
  if (!waker || event.parent || !waker.isInteractive(event, env)) return;
  const handle = sessionHandle(origin.host.name, event.session);
  const waits: Promise<string | undefined>[] = [];
  for await (const { workspace } of targetBoardsOf(origin, event, { env }))
    waits.push(waitForMail(workspace, handle));
  const text = await firstDefined(waits);
  if (text === undefined) return;
  const { stdout, stderr, exitCode } = waker.wake(text, event);
  if (stdout) await writeOut(1, `${stdout}\n`);
  if (stderr) await writeOut(2, `${stderr}\n`);
  process.exitCode = exitCode;
}

/** Resolves with the first result that is not undefined, or with undefined once all have ended. */
function firstDefined<T>(results: readonly Promise<T | undefined>[]): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const watched = results.map((result) => result.then((value) => value === undefined || resolve(value)));
    Promise.all(watched).then(() => resolve(undefined), reject);
  });
}

/** Returns the text that wakes the agent, or undefined once this waiter is of no more use. */
async function waitForMail(workspace: Workspace, handle: string): Promise<string | undefined> {
  const wait = new IdleWait(workspace, handle);
  for await (const _ of boardChanges(workspace.board, () => TICK_MS)) {
    try {
      const outcome = wait.look(await currentSettings(workspace));
      if (outcome.kind !== "waiting") return outcome.kind === "wake" ? outcome.text : undefined;
    } catch (error) {
      // A locked board is looked at again with its next change.
      if (!(error instanceof BoardFault && error.reason.kind === "busy")) throw error;
    }
  }
  return undefined;
}

/** A waiter lives for hours, in which the person may turn waking off, or turn offers on for the night. */
async function currentSettings({ caller, folders, repository }: Workspace): Promise<Settings> {
  return (await loadConfig(caller.env, folders, repository?.worktree)).settings;
}

type Outcome = { kind: "waiting" | "over" } | { kind: "wake"; text: string };

/** One waiter's wait on one board. */
class IdleWait {
  readonly #workspace: Workspace;
  readonly #handle: string;
  readonly #self = ownIdentity();
  #isRegistered = false;
  #hasBeenIdle = false;

  constructor(workspace: Workspace, handle: string) {
    this.#workspace = workspace;
    this.#handle = handle;
  }

  look(settings: Settings): Outcome {
    const { board, boardFolder, repository } = this.#workspace;
    const ageMs = uptimeMs();
    if (ageMs > WAITER_MS_MAX || switchState(repository) === "off" || !existsSync(boardFile(boardFolder)))
      return { kind: "over" };
    if (!mayWake(settings)) return { kind: "over" };
    const agent = this.#liveAgent();
    // The usual hook runs at the same time, and may not have registered a new or resumed session yet.
    if (!agent) return { kind: this.#isRegistered || ageMs > HOST_TIMEOUT_MS ? "over" : "waiting" };
    if (!this.#isRegistered) registerWaiter(board, agent, this.#self);
    this.#isRegistered = true;
    if (!isSameIdentity(this.#self, waiterOf(board, agent))) return { kind: "over" };
    markUnpromptedAsIdle(board, agent);
    // Once a turn has begun, its end starts another waiter. Before that, the usual hook may yet record the stop.
    if (!isIdle(agent)) return { kind: this.#hasBeenIdle ? "over" : "waiting" };
    this.#hasBeenIdle = true;
    if (settings["tasks.offer_next"] && !sessionObstacle(board, agent)) offerNextTask(board, agent);
    return isDueToWake(board, agent) ? this.#wake() : { kind: "waiting" };
  }

  /** Decides again under the lock, since the person may have typed a prompt in the meantime. */
  #wake(): Outcome {
    const { board } = this.#workspace;
    return board.write(() => {
      const agent = this.#liveAgent();
      if (!agent || !isDueToWake(board, agent)) return { kind: "waiting" };
      const text = wakingText(recordWake(board, agent));
      logNotice(board, agent, "wake", text);
      return { kind: "wake", text };
    });
  }

  #liveAgent(): Agent | undefined {
    const { board } = this.#workspace;
    const agent = agentByHandle(board, this.#handle);
    return agent && isLiveAgent(board, agent.id) ? agent : undefined;
  }
}
