import * as z from "zod/mini";
import { defineOperation } from "../../../core/operations/operation.ts";
import { loadGuidance } from "./load-playbooks.ts";

export const playbookList = defineOperation({
  name: "playbook list",
  summary: "List the families, cards and runbooks, and the whole component graph.",
  input: z.object({}),
  async run(context) {
    const { families, cards, components, runbooks, probes } = await loadGuidance(context);
    return {
      families,
      cards: cards.map(({ packaged, ...card }) => ({ ...card, package: packaged?.package ?? null })),
      components,
      runbooks,
      probes,
    };
  },
});
