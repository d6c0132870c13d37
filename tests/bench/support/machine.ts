// A developer's machine: a scratch home, in which the built waysign runs with a cleaned environment.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasUnsent, outboxCounts } from "../../../coord/outbox.ts";
import { CLI_PATH } from "../../../src/core/package.ts";
import { Workspace } from "../../../src/core/workspace/workspace.ts";
import { wakeDaemon } from "../../../src/knowledge/daemon/wake.ts";
import { lastSyncError } from "../../../src/knowledge/sync-state.ts";
import { removeFolder, scratchFolder } from "./scratch.ts";

const SETTINGS = "version: 1\nboard:\n  stale_after: 2h\n";
const POLL_MS = 50;

export class Machine {
  readonly root = scratchFolder();
  readonly env: Record<string, string>;
  readonly #opened: Workspace[] = [];

  constructor(variables: Record<string, string> = {}) {
    const [HOME, WAYSIGN_HOME] = [this.folder("home"), this.folder("data")];
    this.env = { PATH: process.env.PATH ?? "", GIT_CONFIG_NOSYSTEM: "1", HOME, WAYSIGN_HOME, ...variables };
    writeFileSync(join(HOME, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n");
  }

  folder(name: string): string {
    mkdirSync(join(this.root, name), { recursive: true });
    return join(this.root, name);
  }

  run(cwd: string, program: string, ...args: string[]): string {
    return execFileSync(program, args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  json<Answer>(cwd: string, ...args: string[]): Answer {
    return JSON.parse(this.run(cwd, process.execPath, CLI_PATH, ...args, "--json")) as Answer;
  }

  /** With a settings file, as a project in use has. Its origin is never contacted. */
  repository(name: string): string {
    const path = this.folder(name);
    writeFileSync(join(path, ".waysign.yaml"), SETTINGS);
    this.run(path, "git", "init", "--initial-branch", "main");
    this.run(path, "git", "remote", "add", "origin", `https://git.example/team/${name}.git`);
    this.run(path, "git", "add", "--all");
    this.run(path, "git", "commit", "--message", name);
    return path;
  }

  worktree(repository: string, name: string): string {
    const path = `${repository}-${name}`;
    this.run(repository, "git", "worktree", "add", "-b", name, path);
    return path;
  }

  /** In this process. */
  async workspace(cwd: string, variables: Record<string, string> = {}): Promise<Workspace> {
    const workspace = await Workspace.open({ cwd, env: { ...this.env, ...variables } });
    this.#opened.push(workspace);
    return workspace;
  }

  close(): void {
    for (const workspace of this.#opened) workspace.close();
    this.json(this.root, "daemon", "stop");
    removeFolder(this.root);
  }
}

/** On the server at `url`, or else on an embedded database of its own. */
export async function withMachine<T>(
  url: string | undefined,
  work: (machine: Machine) => Promise<T>,
): Promise<T> {
  const machine = new Machine(url ? { WAYSIGN_DATABASE_URL: url } : {});
  try {
    return await work(machine);
  } finally {
    machine.close();
  }
}

/** Has the daemon send the board's outbox, and returns when it is empty. */
export async function drain(workspace: Workspace): Promise<void> {
  const { board } = workspace;
  wakeDaemon(workspace);
  while (hasUnsent(board)) {
    const trouble = lastSyncError.read(board);
    if (trouble) throw new Error(trouble.message);
    await sleep(POLL_MS);
  }
  if (outboxCounts(board).setAside > 0) throw new Error("The knowledge base has refused an event.");
}
