import { useState } from "preact/hooks";
import { describeSaved } from "../../../../../fixes/render/outcomes.ts";
import type { Input } from "../../data/api.ts";
import type { Action } from "../../data/hooks.ts";
import { useToast } from "../../data/toast.ts";

export const FIX_PROMPT = "What fixed it, so that an agent can do the same";

interface FixSaver {
  /** Why the last text was not taken, to show beside the field that still holds it. */
  refusals: string[];
  /** Resolves to true if the fix now has this text. */
  save(run: Action["run"], input: Input<"fix">): Promise<boolean>;
}

export function useFixSaver(): FixSaver {
  const [refusals, setRefusals] = useState<string[]>([]);
  const toast = useToast();
  async function save(run: Action["run"], input: Input<"fix">): Promise<boolean> {
    setRefusals([]);
    const result = await run("fix", input);
    if (!result) return false;
    const isTaken = result.outcome === "saved" || result.outcome === "known";
    // A sync's warning about a read-only token would only repeat what the description says.
    const warnings = result.board_only ? [] : (result.warnings ?? []);
    const said = [describeSaved(result), ...warnings];
    if (isTaken) toast(said.join(" "));
    else setRefusals(said);
    return isTaken;
  }
  return { refusals, save };
}
