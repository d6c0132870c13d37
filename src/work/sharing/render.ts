import type { ResultOf } from "../../core/operations/operation.ts";
import { lines } from "../../core/terminal/layout.ts";
import { renderFixesSynced } from "../../fixes/render/sync.ts";
import type { sync } from "./operations.ts";

export function renderSync(result: ResultOf<typeof sync>): string {
  return lines(renderFixesSynced(result), result.shared_tasks && "The shared tasks are up to date.");
}
