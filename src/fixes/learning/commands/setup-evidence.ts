// Decides whether a command that ran between a failure and its pass is a set-up fix. A command without
// evidence is taken for something that the agent merely happened to run, and is neither sent nor shown.

import { basename } from "node:path";
import { missingOf } from "../../../fingerprint/causes/keys.ts";
import { operandsOf } from "../../../fingerprint/classification/programs.ts";
import type { ShellStep } from "../../../fingerprint/classification/shell.ts";
import { OPENS_STEP } from "../../../fingerprint/lines/shapes.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import { effectOf, isFixer, oneOfWords } from "./effects.ts";
import type { LineStep } from "./shell-line.ts";

/**
 * Why a step counts as a set-up fix. Episodes store these values.
 * - `made`: it created what the error said was missing.
 * - `named`: the failure's output names it.
 * - `installs`: it installs, generates or migrates with a known tool.
 * - `builds` and `mends`: it is a build, or a formatter. This is weak, since agents run those after any edit.
 * - `script`: it runs a script that the project tracks. This counts only if it was the only step.
 */
export type SetupEvidence = "made" | "named" | "installs" | "builds" | "mends" | "script";

export interface EvidenceContext {
  failure: Failure;
  /** The end of the failure's output, where tools print advice such as "run `npm install`". */
  advice: string;
  isTracked(path: string): boolean;
}

const PACKAGE_TOOL = oneOfWords(
  String.raw`npm pnpm yarn bun deno corepack pip[\d.]* uv poetry pipenv pdm conda mamba bundle gem composer go cargo rustup mix ` +
    "dotnet swift pod flutter dart mise asdf nvm brew apt(?:-get)? playwright",
);
const TASK_RUNNER = oneOfWords(
  "g?make cmake ninja just task turbo nx lerna rake rails mvnw? gradlew? prisma drizzle-kit alembic knex sqlx diesel " +
    "buf sqlc svelte-kit nuxi astro next vite tsup wrangler",
);
const INTERPRETER = oneOfWords(
  String.raw`(?:ba|z)?sh node tsx deno bun python[\d.]* ruby perl php source \.`,
);
/** Words that indicate set-up when they appear in a subcommand, a task or a script's name. */
const INSTALLS =
  /^(?:i|ci|add|get|sync|use|tidy|download|vendor|fetch|restore|enable)$|(?:^|[:_./-])(?:install|setup|bootstrap|prepare|rebuild|(?:code|type)?gen|generate|migrate|upgrade)(?:$|[:_.-])/;
const BUILDS = /(?:^|[:_./-])(?:build|compile)(?:$|[:_.-])/;
const CREATES = oneOfWords("cp ln mkdir touch mv export");
const SETS_ENVIRONMENT =
  /^(?:export \w*PATH=|(?:source|\.) \S*(?:activate|env|nvm\.sh|rc)\b|(?:nvm|fnm) use|conda activate)/;
/**
 * After a conflict git advises `--continue` or `--abort`. Those only finish an operation, and set nothing up.
 */
const RESUMES = /^--(?:continue|abort|skip)$/;
const FILE = /^[^-].*\.\w+$|\/\.{3}$/;
const NAMED_PATH_CHARS_MIN = 4;

export function evidenceFor(step: ShellStep, context: EvidenceContext): SetupEvidence | undefined {
  const { failure, isTracked } = context;
  if (step.args.some((arg) => RESUMES.test(arg))) return undefined;
  if (isFixer(step))
    return failure.category === "test" || failure.category === "exception" ? undefined : "mends";
  const work = knownWork(step, isTracked);
  if ((work === "installs" || CREATES.test(step.program)) && namesMissing(step, failure)) return "made";
  if (isNamedIn(step, context)) return "named";
  // An `export PATH=…` or a `source .venv/bin/activate` lasts only for its own line, so the agent meant it
  // for this command.
  if (SETS_ENVIRONMENT.test(step.words.join(" "))) return missingOf(failure).length > 0 ? "made" : "installs";
  return work ?? (isTracked(scriptOf(step) ?? "") ? "script" : undefined);
}

/** Whether the evidence is strong enough to count even if the agent edited files too. */
export function isStrong(evidence: SetupEvidence | undefined): boolean {
  return evidence === "made" || evidence === "named";
}

/**
 * The step's text as a fix gives it. The files given to a formatter become `FILES`, and the branch of a pull
 * or merge is dropped, since the next agent has others.
 */
export function setupText(step: LineStep): string {
  const [text, operands] = [step.text(), operandsOf(step)];
  const files = isFixer(step) ? operands.filter((arg) => FILE.test(arg)) : [];
  const own = step.effect === "merges" ? operands.slice(1) : files;
  if (own.length === 0) return text;
  const words = text
    .split(" ")
    .filter((word) => !own.some((arg) => arg === word || arg.endsWith(`/${word}`)));
  return [...words, ...(step.effect === "merges" ? [] : ["FILES"])].join(" ");
}

function knownWork(
  step: ShellStep,
  isTracked: EvidenceContext["isTracked"],
): "installs" | "builds" | undefined {
  const { program, args } = step;
  const operands = operandsOf(step);
  const script = scriptOf(step);
  if (program === "git")
    return /^(?:submodule update|lfs (?:pull|install))/.test(operands.join(" ")) ? "installs" : undefined;
  if (/^docker(?:-compose)?$/.test(program))
    return operands.includes("up") && args.includes("-d") ? "installs" : undefined;
  if (script ? !isTracked(script) : !PACKAGE_TOOL.test(program) && !TASK_RUNNER.test(program))
    return undefined;
  if (!script && operands.length === 0) return /^(?:yarn|bundle)$/.test(program) ? "installs" : "builds";
  const tasks = [
    ...(script ? [basename(script)] : []),
    ...operands.filter((operand) => operand !== script).slice(0, 3),
  ];
  if (tasks.some((task) => INSTALLS.test(task))) return "installs";
  return tasks.some((task) => BUILDS.test(task)) ? "builds" : undefined;
}

/** The script that a step runs: the file given to an interpreter, or a program given by a relative path. */
export function scriptOf(step: ShellStep): string | undefined {
  const written = step.words.at(-step.args.length - 1) ?? "";
  if (!INTERPRETER.test(step.program))
    return /^[^/~].*\//.test(written) && !written.includes(".bin/") ? written : undefined;
  return operandsOf(step)
    .slice(0, 2)
    .find((operand) => /\.\w+$|\//.test(operand));
}

function namesMissing(step: ShellStep, { causes = [] }: Failure): boolean {
  const targets = /^(?:cp|ln|mv)$/.test(step.program) ? operandsOf(step).slice(-1) : operandsOf(step);
  const names = targets.map((target) => target.replace(/^\.\/|(?<=.)[@=].*|\/$/g, ""));
  return causes.some(
    ({ missing }) => missing && names.some((name) => [name, name.split("/")[0]].includes(missing.name)),
  );
}

/**
 * Whether the failure's output names the step: its command, the variable that it exports, or the paths of a
 * `cp`, `mkdir` or the like.
 */
function isNamedIn(step: ShellStep, { failure, advice }: EvidenceContext): boolean {
  const output = `${failure.excerpt}\n${advice}`;
  const operands = operandsOf(step);
  if (step.program === "export")
    return operands.some((assignment) => output.split(/\W+/).includes(assignment.replace(/=.*/s, "")));
  if (effectOf(step) === "handles_files") {
    const paths = (step.program === "chmod" ? operands.slice(1) : operands).map((path) =>
      path.replace(/^\.\/|\/?\*$/g, ""),
    );
    return (
      paths.length > 0 && paths.every((path) => path.length >= NAMED_PATH_CHARS_MIN && output.includes(path))
    );
  }
  const command = [step.program, ...operands.slice(0, operands[0] === "run" ? 2 : 1)].join(" ");
  // npm and make echo each command that they run. Such a line is not advice to run it.
  return (
    operands.length > 0 && output.split("\n").some((line) => line.includes(command) && !OPENS_STEP.test(line))
  );
}
