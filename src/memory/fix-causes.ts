// Which cause keys lead to a fix.
import type { Board } from "../../coord/board.ts";
import { keysOf } from "../failure/causes/causes.ts";
import type { Cause, Failure } from "../failure/types.ts";
import type { Fix } from "../knowledge/knowledge.ts";

/** How a fix was found: by the whole failure, by one of its errors, or only by the kind of one. */
export type FoundBy = "fingerprint" | "cause" | "kind" | "operand";

export function indexCauses(board: Board, fixId: string, { causes }: Failure): void {
  board.run("DELETE FROM fix_causes WHERE fix_id = ?", fixId);
  board.run(
    "INSERT INTO fix_causes SELECT value, ? FROM json_each(?)",
    fixId,
    JSON.stringify(keysOf(causes)),
  );
}

/** Undefined where no key that they share may carry a fix of this kind. */
export function matchByCause(fix: Fix, causes: readonly Cause[]): FoundBy | undefined {
  const carrying = keysCarrying(fix);
  if (causes.some(({ key }) => carrying.includes(key))) return "cause";
  if (causes.some(({ broadKey = "" }) => carrying.includes(broadKey))) return "kind";
  return causes.some(({ operandKey = "" }) => carrying.includes(operandKey)) ? "operand" : undefined;
}

/** Words, a patch and a commit answer only the very error. How to run a command also answers others of its kind. */
export function keysCarrying({ change, sighting: { failure } }: Pick<Fix, "change" | "sighting">): string[] {
  const { kind, difference } = change ?? {};
  const fitsAnyOperand = difference?.quoted !== undefined || difference?.folder === "";
  return (failure.causes ?? []).flatMap(({ key, broadKey, operandKey, rule }) => {
    // A linter's rule is met in any code, so only the tool that mends it carries over, and no flag that hides it.
    const fitsKind = rule
      ? kind === "setup"
      : kind === "command" || (kind === "setup" && failure.category === "general");
    return [
      ...(fitsAnyOperand && operandKey ? [operandKey] : []),
      ...(fitsKind && broadKey ? [broadKey] : []),
      key,
    ];
  });
}
