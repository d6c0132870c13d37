import * as z from "zod/mini";
import { defineOperation } from "../../../core/operations/operation.ts";
import { probesOf } from "../matching/match.ts";
import { findById } from "../playbooks.ts";
import { entryId, loadGuidance, requireEntry } from "./load-playbooks.ts";

export const playbookShow = defineOperation({
  name: "playbook show",
  summary: "See all of a playbook card, with its probes and its runbook.",
  input: z.object({ id: entryId("The card's id") }),
  async run(context, { id }) {
    const playbooks = await loadGuidance(context);
    const found = requireEntry("card", playbooks.cards, id);
    const { packaged, runbook, ...card } = found;
    return {
      card: {
        ...card,
        family_title: findById(playbooks.families, card.family)?.title ?? null,
        probes: probesOf(found, { playbooks, scope: {} }),
        runbook: (runbook && findById(playbooks.runbooks, runbook)) || null,
        package: packaged?.package ?? null,
      },
    };
  },
});
