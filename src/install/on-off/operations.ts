// `waysign on` and `waysign off`: the switch for whether hooks, capture and MCP tools act in a repository.

import * as z from "zod/mini";
import type { Context } from "../../core/operations/context.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { rememberRepository } from "../../core/workspace/known-repositories.ts";
import { isDisabledByVariable, setSwitch } from "../../core/workspace/switch.ts";

export const on = defineOperation({
  name: "on",
  summary: "Let hooks, capture and MCP tools act in this repository.",
  input: z.object({}),
  run(context) {
    if (isDisabledByVariable(context.workspace.caller.env))
      context.warn("WAYSIGN_DISABLE is set, and keeps it off wherever it is inherited.");
    return turn(context, "on");
  },
});

export const off = defineOperation({
  name: "off",
  summary: "Stop them here, in every worktree. Nothing is deleted.",
  input: z.object({}),
  run: (context) => turn(context, "off"),
});

function turn({ workspace }: Context, state: "on" | "off"): { on: boolean } {
  setSwitch(workspace.requireRepository(), state);
  rememberRepository(workspace);
  return { on: state === "on" };
}
