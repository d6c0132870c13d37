// The `package` operations. A package is a named set of approved cases that match failures as cards do.
import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import { choice, list, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { oneLine } from "../../../core/text/text.ts";
import { isoTime } from "../../../core/time/duration.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { namespace as plainName } from "../../../knowledge/library/namespace-fields.ts";
import { CASES, PLAYBOOKS } from "../../../knowledge/limits.ts";
import {
  type Case,
  PACKAGE_STATUSES,
  type Package,
  type PackageRecord,
  packageDigest,
} from "../../../knowledge/model/cases.ts";
import { shadowMatchesOf } from "../packages.ts";
import { isFamily } from "../playbooks.ts";
import { caseId, yes } from "./cases.ts";
import { entryId, loadGuidance } from "./load-playbooks.ts";

const name = plainName("The package's name");
const MATCHES_LISTED_MAX = 20;

export const packageList = defineOperation({
  name: "package list",
  summary: "See the packages, and what shadow ones would have matched on this board.",
  input: z.object({}),
  run: listPackages,
});

export const packageAdd = defineOperation({
  name: "package add",
  summary: "Put approved cases into a package, which begins as a shadow one.",
  input: z.object({
    name,
    case: list(caseId, CASES.perPackage).check(z.minLength(1, "must name a case")),
    family: z.optional(entryId("Their family, in place of their verdicts'")),
    phrase: z.optional(
      list(text("A phrase by which they match too. May be repeated", PLAYBOOKS.textChars), PLAYBOOKS.items),
    ),
    yes,
  }),
  async run(context: KnowledgeContext, input) {
    const { knowledge, projectId } = await context.synced();
    const ids = [...new Set(input.case)];
    const [cases, playbooks] = [
      await knowledge.cases({ projectId, ids, limit: ids.length }),
      await loadGuidance(context),
    ];
    const known = await packageNamed(context, input.name);
    const given = input.phrase?.map((phrase) => oneLine(context.workspace.redact(phrase)));
    const added = ids.map((id) => {
      const { snapshot } = requirePriorCase(cases, id);
      // A case that is added again keeps its family and phrases, unless new ones are given.
      const before = known?.cases.find((one) => one.caseId === id);
      const family = input.family?.trim() ?? before?.family ?? snapshot.family ?? "";
      const phrases = given ?? before?.phrases ?? [];
      if (!isFamily(playbooks, family))
        throw refusal(
          `No playbook has the family ${oneLine(family)}, for ${id}.`,
          "Name one with --family: one of theirs, or novel_NAME.",
        );
      const { codes, alerts, phrases: own } = snapshot.signals;
      if (!snapshot.fingerprint && [codes, alerts, own, phrases].flat().length === 0)
        throw refusal(`Nothing would ever match ${id}.`, "Give it a --phrase.");
      return { caseId: id, family, phrases };
    });

    const kept = (known?.cases ?? []).filter((one) => !ids.includes(one.caseId));
    const entries = [
      ...kept.map((one) => ({ caseId: one.caseId, family: one.family, phrases: one.phrases })),
      ...added,
    ];
    if (entries.length > CASES.perPackage)
      throw refusal(`A package has at most ${CASES.perPackage} cases.`, "Begin another.");
    if (!input.yes)
      await context.askPerson(
        `Put these into the package ${input.name}?`,
        cases.map(({ snapshot }) => snapshot.title).join("\n"),
      );
    const seen = input.yes ? undefined : packageDigest(known);
    return savePackage(context, { name: input.name, status: known?.status ?? "shadow", entries, seen });
  },
});

export const packageSet = defineOperation({
  name: "package set",
  summary: "Make a package active or a shadow one, or remove it. Its cases stay.",
  input: z.object({ name, status: choice("What it becomes", [...PACKAGE_STATUSES, "removed"]), yes }),
  async run(context: KnowledgeContext, { status, ...input }) {
    const known = await packageNamed(context, input.name);
    if (!known)
      throw new WaysignError("not_found", {
        message: `There is no package ${input.name}.`,
        next: "See `waysign package list`.",
      });
    if (!input.yes)
      await context.askPerson(
        `Set this package to ${status}, for the whole team?`,
        [known.name, ...known.cases.map(({ snapshot }) => `- ${snapshot.title}`)].join("\n"),
      );
    const seen = input.yes ? undefined : packageDigest(known);
    return savePackage(context, { name: known.name, status: status === "removed" ? null : status, seen });
  },
});

async function packageNamed(context: KnowledgeContext, wanted: string): Promise<Package | undefined> {
  const { knowledge, projectId } = await context.synced();
  return (await knowledge.packages({ projectId })).find((one) => one.name === wanted);
}

/** Throws unless the case is a prior: approved, and past its grace period. */
function requirePriorCase(cases: readonly Case[], id: string): Case {
  const found = cases.find((one) => one.id === id);
  if (found?.isPrior) return found;
  if (found?.status === "approved")
    throw refusal(`${id} is in its grace period.`, `It counts from ${found.priorAt}.`);
  throw refusal(`${id} is no approved case.`, "See `waysign case list`.");
}

function refusal(message: string, next: string): WaysignError {
  return new WaysignError("bad_input", { message, next: `Nothing changed. ${next}` });
}

async function savePackage(
  context: KnowledgeContext,
  changes: Pick<PackageRecord, "name"> & {
    status: PackageRecord["status"] | null;
    entries?: PackageRecord["entries"];
    seen?: string;
  },
) {
  const { knowledge, projectId } = await context.synced();
  await knowledge.setPackage({ projectId, ...changes, actor: context.actor });
  return listPackages(context);
}

async function listPackages(context: KnowledgeContext) {
  const { knowledge, projectId } = await context.synced();
  const packages = (await knowledge.packages({ projectId })).map(({ name: own, status, cases }) => {
    const matches = shadowMatchesOf(context.board, own);
    return {
      name: own,
      status,
      cases: cases.map((one) => ({ id: one.caseId, family: one.family, title: one.snapshot.title })),
      would_have_matched: matches.reduce((sum, { times }) => sum + times, 0),
      shadow_matches: matches
        .slice(0, MATCHES_LISTED_MAX)
        .map(({ atMs, ...match }) => ({ ...match, at: isoTime(atMs) })),
    };
  });
  return { packages, mode: context.workspace.config.settings["playbooks.packages"] };
}
