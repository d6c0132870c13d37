// Builds a throwaway library and knowledge base from the sources that a file of cases lists, so that `library
// eval` leaves the user's own untouched.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { onExit } from "signal-exit";
import { stringify } from "yaml";
import { type Env, realPath } from "../../../core/files/paths.ts";
import { CLI_PATH } from "../../../core/package.ts";
import { DEFAULT_NAMESPACE } from "../../../core/settings/settings.ts";
import type { Progress } from "../../../core/terminal/progress.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { tryParseJson } from "../parse-json.ts";
import { badSuite, type EvalSuite } from "./cases.ts";

/** The folder and environment in which waysign is run as a child process. */
export interface EvalEnvironment {
  cwd: string;
  env: Env;
}

const SHARED_VARIABLE = /^WAYSIGN_(PROVIDERS|PROVIDER_KEY|EMBEDDING_KEY)$/;

export async function withScratchLibrary<T>(
  { config, caller }: Workspace,
  {
    file,
    sources,
    overrides,
    progress,
  }: { file: string; sources: Sources; overrides: Env; progress: Progress },
  work: (environment: EvalEnvironment) => Promise<T>,
): Promise<T> {
  const root = realPath(mkdtempSync(join(tmpdir(), "waysign-eval-")));
  // If the process is interrupted, removing the folder is enough: the scratch daemon exits once its folder is
  // gone.
  const remove = (): void => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  const forget = onExit(remove);
  const inherited = Object.entries({ ...config.secrets, ...caller.env }).filter(
    ([name]) => !/^(WAYSIGN|GIT)_/.test(name) || SHARED_VARIABLE.test(name),
  );
  const environment = {
    cwd: root,
    env: { ...Object.fromEntries(inherited), ...overrides, WAYSIGN_HOME: root },
  };
  try {
    writeFileSync(join(root, "config.yaml"), stringify(sharedSettings(config)));
    for (const [index, source] of sources.entries()) {
      progress(`Adding source ${index + 1} of ${sources.length}`);
      await addSource(environment, file, source);
    }
    return await work(environment);
  } finally {
    await runWaysign(environment, ["daemon", "stop"]);
    remove();
    forget();
  }
}

type Sources = NonNullable<EvalSuite["sources"]>;

/**
 * The user's provider and redaction settings. The writer model is left out, because its cards would differ
 * from run to run.
 */
function sharedSettings({ sources, settings }: Workspace["config"]): object {
  const providers = sources.filter(({ key }) => /^providers\.(?!writer)/.test(key));
  return {
    providers: Object.fromEntries(providers.map(({ key, text }) => [key.replace("providers.", ""), text])),
    redact: { patterns: settings["redact.patterns"] },
  };
}

/**
 * Runs `library add`. A source marked `teammate` goes into a second library that uses the same knowledge
 * base.
 */
async function addSource(environment: EvalEnvironment, file: string, source: Sources[number]): Promise<void> {
  const { path, namespace = DEFAULT_NAMESPACE, visibility = "team", teammate } = source;
  const env = { ...environment.env, ...(teammate && { WAYSIGN_LIBRARY: join(environment.cwd, "teammate") }) };
  const flags = ["--json", "--namespace", namespace, "--visibility", visibility];
  // The source is always passed as an absolute path, so that a file of cases cannot make waysign fetch a URL.
  const { failed, stdout } = await runWaysign({ ...environment, env }, [
    "library",
    "add",
    ...flags,
    resolve(dirname(file), path),
  ]);
  const { error, unreadable: [first] = [] } = (tryParseJson(stdout) ?? {}) as AddOutput;
  if (first) throw badSuite(file, `the source ${first.source} cannot be read: ${first.reason}`);
  if (failed)
    throw badSuite(file, `the source ${path} was not added: ${error?.message ?? "it has no notes"}`);
}

interface AddOutput {
  error?: { message: string };
  unreadable?: { source: string; reason: string }[];
}

function runWaysign({ cwd, env }: EvalEnvironment, args: readonly string[]) {
  return execa(process.execPath, [CLI_PATH, ...args], {
    cwd,
    env,
    extendEnv: false,
    reject: false,
    stdin: "ignore",
  });
}
