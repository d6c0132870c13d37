// The steps that every decision on a rule shares: check it, ask the person, and check it again while writing.
import { existsSync } from "node:fs";
import type { Context } from "../../../core/operations/context.ts";
import { changedSinceSeen, requireSeen } from "../../../core/operations/seen.ts";
import { readPitfallText } from "../read-file.ts";
import { readRules, rulesFile } from "../rules/promoted.ts";
import { ruleStatusOf } from "../rules/status.ts";
import type { PitfallSurvey } from "../worklist.ts";
import { loadSurvey } from "./load-pitfalls.ts";

export interface RuleDecision<Result> {
  question: string;
  /** The digest of what is decided on. It is undefined if that is gone. */
  digestIn(survey: PitfallSurvey): string | undefined;
  /** Throws if the decision cannot be made. `shown` is what the person is asked about. */
  plan(survey: PitfallSurvey): { shown: string; write(): Result };
}

export async function decideOnRule<Result>(
  context: Context,
  { id, seen, yes }: { id: string; seen?: string; yes?: boolean },
  { question, digestIn, plan }: RuleDecision<Result>,
): Promise<Result> {
  function planIfSeen(survey: PitfallSurvey, digest: string | undefined) {
    const [subject, now] = [`The rule of ${id}`, digestIn(survey)];
    if (digest && !now) throw changedSinceSeen(subject, "It is gone.");
    requireSeen(digest, now ?? "", subject, describeRule(survey, id));
    return plan(survey);
  }
  rulesFile(context.workspace);
  const survey = await loadSurvey(context);
  const { shown } = planIfSeen(survey, seen);
  if (!yes) await context.askPerson(question, shown);
  const reread = await rereader(survey, id);
  // Nothing is written to the board. Its lock is the one that every edit of a pitfall or a rule takes.
  return context.board.write(() => planIfSeen(reread(), yes ? seen : digestIn(survey)).write());
}

/** Returns a function that reads the rules and one pitfall from disk again, synchronously, as a lock requires. */
async function rereader(survey: PitfallSurvey, id: string): Promise<() => PitfallSurvey> {
  const { workspace, checkVersions } = survey;
  const { compile } = await import("../compile.ts");
  return () => {
    const pitfalls = survey.pitfalls.flatMap((pitfall) => {
      if (pitfall.id !== id) return pitfall;
      if (!existsSync(pitfall.file)) return [];
      return { ...pitfall, isRuleRejected: false, ...compile(workspace, readPitfallText(pitfall.file)), id };
    });
    const rules = readRules(workspace).rules.map((rule) => ruleStatusOf(rule, pitfalls, checkVersions));
    return { ...survey, pitfalls, rules };
  };
}

function describeRule({ pitfalls, rules }: PitfallSurvey, id: string): string | undefined {
  if (rules.some((rule) => rule.id === id)) return "It is a standing rule.";
  return pitfalls.find((pitfall) => pitfall.id === id)?.isRuleRejected ? "It is rejected." : undefined;
}
