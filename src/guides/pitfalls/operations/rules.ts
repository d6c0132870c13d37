// The `rules` operations. A rule is a pitfall's line of prevention that a person has promoted into the
// instructions of every agent.
import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { choice, flag, list, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { clip, plural } from "../../../core/text/text.ts";
import { RULE_CHARS_MAX } from "../limits.ts";
import { isOpen } from "../pitfall.ts";
import type { PitfallWithHits } from "../recurrence.ts";
import { RULES_PATH, removeRule, rulesFile, writeRule } from "../rules/promoted.ts";
import { INSTRUCTION_FILES, instructionFiles, prepareReference } from "../rules/reference.ts";
import { type RuleStatus, weakestOf, whyObsolete } from "../rules/status.ts";
import type { PitfallSurvey } from "../worklist.ts";
import { redactedLine } from "./content.ts";
import { loadSurvey, pitfallAmong, pitfallId } from "./load-pitfalls.ts";

const yes = flag("Confirm: this is a person's act");
const QUOTED_CHARS_MAX = 80;

export const rulesList = defineOperation({
  name: "rules list",
  summary: "See the standing rules that every agent is given.",
  input: z.object({}),
  run: listRules,
});

export const rulesPromote = defineOperation({
  name: "rules promote",
  summary: "Put a pitfall's rule of prevention into every agent's instructions.",
  input: z.object({
    id: pitfallId,
    rule: z.optional(text("The rule, in place of its line of prevention", RULE_CHARS_MAX)),
    into: z.optional(
      list(choice("Create this file too, if it is missing", INSTRUCTION_FILES), INSTRUCTION_FILES.length),
    ),
    yes,
  }),
  async run(context, { id, rule, into = [], yes: isConfirmed }) {
    const { workspace } = context;
    rulesFile(workspace);
    const survey = await loadSurvey(context);
    const pitfall = pitfallAmong(survey.pitfalls, id);
    const ruleText = ruleTextOf(survey, pitfall, rule);
    checkBudget(survey, id);
    if (!isConfirmed) await context.askPerson("Give this rule to every agent in this repository?", ruleText);

    const files = instructionFiles(workspace, into);
    const references = files.map((name) => prepareReference(workspace, name));
    writeRule(workspace, pitfall, ruleText);
    for (const write of references) write();
    return { ...(await listRules(context)), referenced_from: files };
  },
});

export const rulesDemote = defineOperation({
  name: "rules demote",
  summary: "Take a rule out again. Its pitfall stays.",
  input: z.object({ id: pitfallId, yes }),
  async run(context, { id, yes: isConfirmed }) {
    const rule = (await listRules(context)).rules.find((one) => one.id === id);
    if (!rule)
      throw new WaysignError("not_found", {
        message: `${id} is not a rule.`,
        next: "See them with `waysign rules list`.",
      });
    if (!isConfirmed) await context.askPerson("Take this rule from every agent's instructions?", rule.text);
    removeRule(context.workspace, id);
    return listRules(context);
  },
});

async function listRules(context: Context) {
  rulesFile(context.workspace);
  const { rules } = await loadSurvey(context);
  return {
    rules: rules.map(ruleView),
    budget: context.workspace.config.settings["rules.budget"],
    path: RULES_PATH,
  };
}

function ruleView({ id, text: ruleText, pitfall: source, obsolete }: RuleStatus) {
  return { id, text: ruleText, hits: source?.hitCount ?? null, obsolete: obsolete ?? null };
}

/** The text of the new rule. Throws if the pitfall is obsolete or the text is missing or too long. */
function ruleTextOf(
  { workspace, checkVersions }: PitfallSurvey,
  pitfall: PitfallWithHits,
  typed: string | undefined,
): string {
  const ruleText = redactedLine(workspace, typed ?? pitfall.sections.prevention);
  const refuse = (message: string, next: string) =>
    new WaysignError("bad_input", { message, next: `Nothing changed. ${next}` });
  if (!isOpen(pitfall) && whyObsolete(pitfall, checkVersions))
    throw refuse(
      `${pitfall.id} is ${pitfall.status}.`,
      `If it still holds, run \`waysign pitfall verify ${pitfall.id}\` first.`,
    );
  if (ruleText && ruleText.length <= RULE_CHARS_MAX) return ruleText;
  throw refuse(
    `${pitfall.id} has no rule of prevention of at most ${RULE_CHARS_MAX} characters.`,
    "Give one with --rule.",
  );
}

/** Throws if the budget of rules is used up, and names the rule that would be missed least. */
function checkBudget({ workspace, rules }: PitfallSurvey, id: string): void {
  const [budget, weakest] = [workspace.config.settings["rules.budget"], weakestOf(rules)];
  if (rules.length < budget || rules.some((rule) => rule.id === id) || !weakest) return;
  const why =
    weakest.obsolete ?? (weakest.pitfall ? `It has ${plural(weakest.pitfall.hitCount, "hit")}.` : "");
  throw new WaysignError("budget_full", {
    message:
      `The budget of ${plural(budget, "rule")} is used up. The weakest is ${weakest.id ?? "one without a pitfall"}: ${JSON.stringify(clip(weakest.text, QUOTED_CHARS_MAX))}. ${why}`.trim(),
    next: `Nothing changed. ${weakest.id ? `Make room with \`waysign rules demote ${weakest.id}\`.` : `Take a line out of ${RULES_PATH}.`}`,
    details: { weakest: weakest.id },
  });
}
