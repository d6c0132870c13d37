// The hosts whose idle sessions can be woken, each through a channel of its own.

import { claude } from "./claude/waker.ts";
import { codex } from "./codex/waker.ts";
import type { HookAnswer, HostWaker } from "./event.ts";

/** The program that has started the waiter reads its answer, and knows whether its session is headless. */
const byAnswer: HostWaker = {
  isInteractive: () => true,
  wake: (text) => ({ stdout: JSON.stringify({ kind: "continue", text } satisfies HookAnswer) }),
};

export const WAKERS: Partial<Record<string, HostWaker>> = {
  claude,
  codex,
  opencode: byAnswer,
  generic: byAnswer,
};
