// The five read-only playbook lookups, which also make up the MCP tool set `playbooks`.

import * as z from "zod/mini";
import { SEARCH_CHARS_MAX } from "../../../core/limits.ts";
import { count, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { LIST_ROWS_MAX } from "../../../fixes/limits.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { CASES } from "../../../knowledge/limits.ts";
import { componentNamed, dependenciesOf, dependentsOf } from "../graph.ts";
import { diagnose } from "../matching/find.ts";
import { cardMatch } from "../matching/match.ts";
import { fillPlaceholders } from "../placeholders.ts";
import { findById, isNovel } from "../playbooks.ts";
import { entryId, loadGuidance, requireEntry, unknownEntry } from "./load-playbooks.ts";
import { findPriorCases, findPriorCasesIfAvailable } from "./prior-cases.ts";
import { scopeField, scopeOf } from "./scope-field.ts";

export const playbookKnowledge = defineOperation({
  name: "playbook knowledge",
  summary: "Find what the playbooks say of a symptom, an alert, or a card's id.",
  input: z.object({ query: text("Output, words or an id", SEARCH_CHARS_MAX), set: scopeField }),
  async run(context, { query, set }) {
    const { workspace } = context;
    await loadGuidance(context);
    const diagnosis = await diagnose(workspace, {
      text: workspace.redact(query),
      scope: scopeOf(set, workspace.redact),
      forgivesTypos: true,
    });
    const { matches = [], leading_family: family = null, hints = [] } = diagnosis ?? {};
    return { matches, leading_family: family, hints };
  },
});

export const playbookCode = defineOperation({
  name: "playbook code",
  summary: "Look up a code, such as Xid 79.",
  input: z.object({ name: entryId("The code's name"), value: entryId("Its value"), set: scopeField }),
  async run(context, { name, value, set }) {
    const matchContext = {
      playbooks: await loadGuidance(context),
      scope: scopeOf(set, context.workspace.redact),
    };
    const same = (first: string, second: string): boolean =>
      first.toLowerCase() === second.trim().toLowerCase();
    const cards = matchContext.playbooks.cards.filter(({ codes }) =>
      codes.some((code) => same(code.name, name) && same(code.value, value)),
    );
    const verdict = { match: "exact", confidence: "high", reason: "It has this code." } as const;
    return { matches: cards.map((card) => cardMatch(card, verdict, matchContext)) };
  },
});

export const playbookComponents = defineOperation({
  name: "playbook components",
  summary: "See a component's checks, what it depends on, what depends on it, and its past cases.",
  input: z.object({ name: entryId("Its id, a schema that it owns, or its name in output"), set: scopeField }),
  async run(context: KnowledgeContext, { name, set }) {
    const { components, cards } = await loadGuidance(context);
    const component = componentNamed(components, name.trim());
    if (!component) throw unknownEntry("component", name, components);
    const {
      id,
      layer = null,
      purpose = null,
      failure_effect: effect = null,
      schemas,
      checks,
      source,
    } = component;
    const scope = scopeOf(set, context.workspace.redact);
    const own = cards.filter((card) => card.components.includes(id));
    const families = [...new Set(own.map(({ family }) => family))];
    return {
      component: id,
      depends_on: dependenciesOf(components, id),
      dependents: dependentsOf(components, id),
      ...{ layer, purpose, failure_effect: effect, schemas, source },
      checks: checks.map((check) => fillPlaceholders(check, scope)),
      cards: own.map((card) => card.id),
      cases: await findPriorCasesIfAvailable(context, { components: [id], families, scope }),
    };
  },
});

export const playbookRunbook = defineOperation({
  name: "playbook runbook",
  summary: "See a runbook's steps, in order.",
  input: z.object({ id: entryId("The runbook's id"), set: scopeField }),
  async run(context, input) {
    const {
      id,
      title = null,
      steps,
      source,
    } = requireEntry("runbook", (await loadGuidance(context)).runbooks, input.id);
    const scope = scopeOf(input.set, context.workspace.redact);
    return { runbook: { id, title, source, steps: steps.map((step) => fillPlaceholders(step, scope)) } };
  },
});

export const playbookCases = defineOperation({
  name: "playbook cases",
  summary: "Find approved past cases by component, family or scope. They are context, not evidence.",
  input: z.object({
    component: z.optional(entryId("That touched this component")),
    family: z.optional(entryId("Of this family")),
    set: scopeField,
    limit: z.optional(count(`At most this many (default: ${CASES.listed})`, 1, LIST_ROWS_MAX)),
  }),
  async run(context: KnowledgeContext, { component, family, set, limit }) {
    const { components, families } = await loadGuidance(context);
    const known = {
      component: component && componentNamed(components, component.trim())?.id,
      family: family && (isNovel(family) ? family : findById(families, family.trim())?.id),
    };
    // An unknown name is only a warning, because a case can outlive the playbook that it refers to. A caller
    // over HTTP has no playbooks, and gets no warning.
    if (component && !known.component && components.length > 0)
      context.warn(unknownEntry("component", component, components).message);
    if (family && !known.family && families.length > 0)
      context.warn(unknownEntry("family", family, families).message);
    const caseQuery = {
      components: component ? [known.component ?? component] : [],
      families: family ? [known.family ?? family] : [],
      scope: scopeOf(set, context.workspace.redact),
    };
    return { cases: await findPriorCases(context, caseQuery, limit) };
  },
});
