// Finds past cases that are related to a component or an investigation, and gives a case its JSON form.
import { WaysignError } from "../../../core/errors.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { CASES } from "../../../knowledge/limits.ts";
import type { Case } from "../../../knowledge/model/cases.ts";
import { scopeKey } from "../investigations/snapshot.ts";
import { fillPlaceholders, type PlaybookScope } from "../placeholders.ts";

export interface PriorCaseQuery {
  components: string[];
  families: string[];
  scope: PlaybookScope;
}

/**
 * Finds priors, which are approved cases past their grace period, that share a component, a family or a scope
 * value with the query. `shares` lists what each has in common with it.
 */
export async function findPriorCases(
  context: KnowledgeContext,
  { components, families, scope }: PriorCaseQuery,
  limit = CASES.listed,
) {
  const { knowledge, projectId } = await context.synced();
  const about = { components, families, scope: Object.entries(scope).map(scopeKey) };
  return (await knowledge.cases({ projectId, priorsAbout: about, limit })).map((found) => {
    const { snapshot } = found;
    const sharedScope = Object.entries(scope).filter((entry) => snapshot.scope.includes(scopeKey(entry)));
    const shares = [
      ...components.filter((id) => snapshot.components.includes(id)).map((id) => `component ${id}`),
      ...families.filter((id) => id === snapshot.family).map((id) => `family ${id}`),
      ...sharedScope.map((entry) => entry.join(" ")),
    ];
    // Only scope values that the case shares are filled in. Otherwise it would seem to have happened on the
    // caller's node.
    const unmask = (masked: string): string => fillPlaceholders(masked, Object.fromEntries(sharedScope));
    return {
      ...caseView(found),
      title: unmask(snapshot.title),
      resolution: unmask(snapshot.resolution),
      shares,
    };
  });
}

/**
 * Like `findPriorCases`, but warns and returns null if the knowledge base is unavailable. It is for
 * operations that can still answer from the playbook files.
 */
export async function findPriorCasesIfAvailable(
  context: KnowledgeContext,
  caseQuery: PriorCaseQuery,
  limit?: number,
) {
  const { components, families, scope } = caseQuery;
  if (components.length + families.length + Object.keys(scope).length === 0) return [];
  try {
    return await findPriorCases(context, caseQuery, limit);
  } catch (error) {
    if (!(error instanceof WaysignError && error.isUnavailable)) throw error;
    context.warn(`Past cases are missing from this answer. ${error.message} ${error.next}`);
    return null;
  }
}

export type PriorCaseView = Awaited<ReturnType<typeof findPriorCases>>[number];

export function caseView({ id, at, status, isPrior, priorAt, snapshot, reviews }: Case) {
  const { title, card, family, components, resolution } = snapshot;
  const { path = null, reasons = [] } = reviews.at(-1) ?? {};
  return {
    id,
    at,
    title,
    card,
    family,
    components,
    resolution,
    status,
    path,
    reasons,
    is_prior: isPrior,
    prior_at: priorAt,
  };
}
