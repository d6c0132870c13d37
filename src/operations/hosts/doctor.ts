import * as z from "zod/mini";
import { defineOperation } from "../operation.ts";

export const doctor = defineOperation({
  name: "doctor",
  summary: "Check that everything works, and say how to mend what does not.",
  input: z.object({}),
  async run({ workspace, report }) {
    const { examine } = await import("../../doctor/examine.ts");
    const checks = await examine(workspace, report.progress);
    const worst = (["failed", "degraded"] as const).find((bad) => checks.some(({ state }) => state === bad));
    return { state: worst ?? ("ready" as const), checks };
  },
});
