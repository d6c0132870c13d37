// Tells a sender what has become of a message: whether it has woken its recipient, and if not, why.

import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "../../../coord/agents/agent.ts";
import { agentById } from "../../../coord/agents/agent.ts";
import { sessionValues } from "../../../coord/agents/hook-state.ts";
import type { AgentState } from "../../../coord/agents/liveness.ts";
import type { Board } from "../../../coord/board.ts";
import type { Message } from "../../../coord/mail.ts";
import { unreadCount } from "../../../coord/mail.ts";
import type { WakeObstacle } from "../../../coord/waking.ts";
import { isIdle, wakeObstacle } from "../../../coord/waking.ts";
import type { Settings } from "../../core/settings/settings.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { AgentView } from "../agents/views.ts";
import { agentView } from "../agents/views.ts";
import { WAKE_CONFIRMATION } from "./limits.ts";

export interface Delivery {
  recipient: Agent;
  /** Undefined if the recipient's inbox is full. */
  message: Message | undefined;
}

export interface DeliveryView extends Pick<AgentView, "name" | "state" | "last_seen"> {
  idle: boolean;
  delivered: boolean;
  /** True only once a hook has shown that the recipient's turn has begun. */
  woken: boolean;
  /** `unconfirmed` means that it should have been woken, but no turn has begun so far. */
  not_woken:
    | WakeObstacle
    | "stale"
    | "gone"
    | "remote"
    | "person"
    | "no_hooks"
    | "turned_off"
    | "unconfirmed"
    | null;
}

export const mayWake = (settings: Settings): boolean => settings["notices.wake"] && settings["notices.mail"];

/**
 * Call it in the transaction that sends the messages, since a waiter acts as soon as that is committed. Call
 * the returned function afterwards. It waits for the recipients that should wake.
 */
export function trackDeliveries(
  workspace: Workspace,
  deliveries: readonly Delivery[],
): () => Promise<DeliveryView[]> {
  const { board } = workspace;
  const tracked = deliveries.map(({ recipient, message }) => {
    const { name, state, last_seen } = agentView(board, recipient);
    const view = { name, state, last_seen, idle: state !== "active", delivered: message !== undefined };
    return { recipient, view, obstacle: obstacleFor(workspace, { recipient, message }, state) };
  });
  return async () => {
    const endMs = performance.now() + WAKE_CONFIRMATION.waitMs;
    const asleep = new Set(tracked.filter(({ obstacle }) => !obstacle));
    while (asleep.size > 0 && performance.now() < endMs) {
      await sleep(WAKE_CONFIRMATION.pollMs);
      for (const one of asleep) if (hasWoken(board, one.recipient)) asleep.delete(one);
    }
    return tracked.map((one) => {
      const why = one.obstacle ?? (asleep.has(one) ? "unconfirmed" : null);
      return { ...one.view, woken: why === null, not_woken: why };
    });
  };
}

function obstacleFor(
  { board, config }: Workspace,
  { recipient, message }: Delivery,
  state: AgentState,
): DeliveryView["not_woken"] {
  if (recipient.isPerson) return "person";
  if (state === "stale" || state === "gone") return state;
  if (recipient.remote) return "remote";
  if (!sessionValues(board, recipient)) return "no_hooks";
  if (isIdle(recipient) && !mayWake(config.settings)) return "turned_off";
  return message ? (wakeObstacle(board, recipient, message) ?? null) : "not_waking";
}

/** A short turn may be over between two looks, but it has then read the mail. */
function hasWoken(board: Board, { id }: Agent): boolean {
  const agent = agentById(board, id);
  return agent !== undefined && !agent.ended && (!isIdle(agent) || unreadCount(board, id) === 0);
}
