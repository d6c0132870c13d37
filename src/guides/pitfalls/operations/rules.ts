// The `rules` operations. A rule is a pitfall's line of prevention that a person has promoted into the
// instructions of every agent.
import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { choice, flag, list, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { seenField } from "../../../core/operations/seen.ts";
import { clip, plural } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { type PitfallEdit, removeField, setField } from "../file/edit.ts";
import { RULE_CHARS_MAX } from "../limits.ts";
import { isOpen } from "../pitfall.ts";
import type { PitfallWithHits } from "../recurrence.ts";
import { RULES_PATH, removeRule, rulesFile, writeRule } from "../rules/promoted.ts";
import {
  INSTRUCTION_FILES,
  type InstructionFile,
  instructionFiles,
  prepareReference,
} from "../rules/reference.ts";
import { weakestOf, whyObsolete } from "../rules/status.ts";
import { proposalView, ruleView } from "../rules/views.ts";
import { type PitfallSurvey, proposedRules, rejectedRules } from "../worklist.ts";
import { editPitfall } from "../write.ts";
import { redactedLine } from "./content.ts";
import { decideOnRule } from "./decide-on-rule.ts";
import { loadSurvey, pitfallAmong, pitfallId } from "./load-pitfalls.ts";

const yes = flag("Confirm: this is a person's act");
const QUOTED_CHARS_MAX = 80;
/** The field of a pitfall's front matter that says that its rule was turned down. */
const REJECTED = "rule_rejected";

export const rulesList = defineOperation({
  name: "rules list",
  summary: "See the standing rules, the proposed ones and the rejected ones.",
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
    seen: seenField,
    yes,
  }),
  async run(context, { rule, into = [], ...input }) {
    const [{ workspace }, { id }] = [context, input];
    const files = await decideOnRule(context, input, {
      question: "Give this rule to every agent in this repository?",
      digestIn: proposalDigest(id),
      plan(survey) {
        const pitfall = pitfallAmong(survey.pitfalls, id);
        const ruleText = ruleTextOf(survey, pitfall, rule);
        checkBudget(survey, id);
        return { shown: ruleText, write: () => promote(workspace, pitfall, ruleText, into) };
      },
    });
    return { ...(await listRules(context)), referenced_from: files };
  },
});

export const rulesDemote = defineOperation({
  name: "rules demote",
  summary: "Take a rule out again. Its pitfall stays.",
  input: z.object({ id: pitfallId, seen: seenField, yes }),
  async run(context, input) {
    const { id } = input;
    const ruleIn = ({ rules }: PitfallSurvey) => rules.map(ruleView).find((one) => one.id === id);
    await decideOnRule(context, input, {
      question: "Take this rule from every agent's instructions?",
      digestIn: (survey) => ruleIn(survey)?.digest,
      plan(survey) {
        const rule = ruleIn(survey);
        if (!rule) throw notListed(`${id} is not a rule.`);
        return { shown: rule.text, write: () => removeRule(context.workspace, id) };
      },
    });
    return listRules(context);
  },
});

export const rulesReject = defineOperation({
  name: "rules reject",
  summary: "Turn down a pitfall's rule, so that it is not proposed again. The pitfall stays.",
  input: z.object({ id: pitfallId, seen: seenField, yes }),
  async run(context, input) {
    const { id } = input;
    await decideOnRule(context, input, {
      question: "Turn this rule down, so that it is not proposed again?",
      digestIn: proposalDigest(id),
      plan(survey) {
        const pitfall = pitfallAmong(survey.pitfalls, id);
        if (survey.rules.some((rule) => rule.id === id))
          throw new WaysignError("bad_input", {
            message: `${id} is a standing rule.`,
            next: `Nothing changed. A person takes it out first, with \`waysign rules demote ${id}\`.`,
          });
        return planEdit(survey, pitfall, setField(REJECTED, "true"));
      },
    });
    return listRules(context);
  },
});

export const rulesReconsider = defineOperation({
  name: "rules reconsider",
  summary: "Undo the rejection of a rule, so that it can be proposed again.",
  input: z.object({ id: pitfallId, seen: seenField, yes }),
  async run(context, input) {
    await decideOnRule(context, input, {
      question: "Let this rule be proposed again?",
      digestIn: proposalDigest(input.id),
      plan(survey) {
        const pitfall = pitfallAmong(survey.pitfalls, input.id);
        if (!pitfall.isRuleRejected) throw notListed(`The rule of ${input.id} is not rejected.`);
        return planEdit(survey, pitfall, removeField(REJECTED));
      },
    });
    return listRules(context);
  },
});

async function listRules(context: Context) {
  rulesFile(context.workspace);
  const survey = await loadSurvey(context);
  return {
    rules: survey.rules.map(ruleView),
    proposed: proposedRules(survey),
    rejected: rejectedRules(survey),
    budget: context.workspace.config.settings["rules.budget"],
    path: RULES_PATH,
  };
}

const proposalDigest =
  (id: string) =>
  ({ pitfalls, rules }: PitfallSurvey): string | undefined => {
    const pitfall = pitfalls.find((one) => one.id === id);
    return pitfall && proposalView(pitfall, rules).digest;
  };

function planEdit({ workspace, rules }: PitfallSurvey, pitfall: PitfallWithHits, edit: PitfallEdit) {
  const { title, rule } = proposalView(pitfall, rules);
  return { shown: rule || title, write: () => editPitfall(workspace, pitfall, [edit]) };
}

/** Returns the instruction files that refer to the rules. */
function promote(
  workspace: Workspace,
  pitfall: PitfallWithHits,
  ruleText: string,
  into: InstructionFile[],
): InstructionFile[] {
  const files = instructionFiles(workspace, into);
  const references = files.map((name) => prepareReference(workspace, name));
  writeRule(workspace, pitfall, ruleText);
  for (const write of references) write();
  // In a personal pitfall the mark also speaks for the user's other projects, so it stays there.
  if (pitfall.isRuleRejected && pitfall.tier === "project")
    editPitfall(workspace, pitfall, [removeField(REJECTED)]);
  return files;
}

const notListed = (message: string): WaysignError =>
  new WaysignError("not_found", { message, next: "See them with `waysign rules list`." });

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
