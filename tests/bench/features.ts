// Every feature whose cost can grow with a project, through each way in, at two sizes that are ten times apart.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { CLI_PATH } from "../../src/core/package.ts";
import { hasBrowser } from "../support/browser.ts";
import { writeProjectFiles } from "./data/project-files.ts";
import { wordAt } from "./data/words.ts";
import { openBrowser } from "./support/browser.ts";
import { elapsedMs } from "./support/clocks.ts";
import { withEngine } from "./support/engines.ts";
import { type Machine, withMachine } from "./support/machine.ts";
import { count, median, ms, type Options, ratio, report } from "./support/measure.ts";
import { mcpSurface, pageSurface, serviceSurface } from "./support/surfaces.ts";

/** Milliseconds by feature and way in. */
type Times = Map<string, number>;

/** An operation's name, its input, and its words and standard input on the command line. */
type Query = [operation: string, input?: Record<string, unknown>, words?: string[], stdin?: string];

/** Nothing was found, or a check has something to say. */
const ANSWERING_EXITS = [0, 3];
const WORDS = `${wordAt(30)} ${wordAt(300)} cannot read properties`;

export async function features({ isSmall, engines, upTo = 2000 }: Options): Promise<void> {
  for (const engine of isSmall ? engines.slice(-1) : engines) {
    const measure = (size: number): Promise<Times> => {
      const work = (url?: string) => withMachine(url, (machine) => timeAll(machine, size, isSmall ? 1 : 3));
      return engine === "server" ? withEngine(engine, ({ url }) => work(url)) : work();
    };
    const sizes = isSmall ? [10] : [upTo / 10, upTo];
    const [small, large = small] = [await measure(sizes[0]), isSmall ? undefined : await measure(upTo)];
    report(`${engine}, with ${sizes.map(count).join(" and ")} of each`);
    for (const [name, largeMs] of large) {
      const smallMs = small.get(name) ?? Number.NaN;
      report(`  ${name}`, ms(smallMs), ms(largeMs), ratio(largeMs / smallMs));
    }
  }
}

async function timeAll(machine: Machine, size: number, rounds: number): Promise<Times> {
  const [cwd, folder] = [machine.repository("shop"), machine.folder("files")];
  const output = writeProjectFiles(folder, cwd, size);
  const times: Times = new Map();
  function cli(words: string[], input = ""): void {
    const options = { cwd, env: machine.env, input, maxBuffer: Number.POSITIVE_INFINITY };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI_PATH, ...words], options);
    if (!ANSWERING_EXITS.includes(status ?? 1)) throw new Error(`${words.join(" ")}: ${stderr}${stdout}`);
  }
  async function once(name: string, ...words: string[]): Promise<void> {
    times.set(name, await elapsedMs(() => cli([...name.replace(/,.*/, "").split(" "), ...words])));
  }
  async function repeated(name: string, work: () => unknown): Promise<void> {
    const rounded: number[] = [];
    for (let round = 0; round < rounds; round++) rounded.push(await elapsedMs(work));
    times.set(name, median(rounded));
  }

  cli(["sync"]);
  await once("task import", join(folder, "plan.md"));
  await once("task import, again", join(folder, "plan.md"));
  await once("markdown import", join(folder, "ERRORS.md"));
  await once("markdown import, again", join(folder, "ERRORS.md"));
  await once("record", "--event", join(folder, "events.jsonl"));
  await once("sync, after that");
  await once("tail", "--once", "--file", join(folder, "app.log"));
  cli(["sync"]);
  await once("library add", join(folder, "notes"));
  await once("library reindex");
  await once("pitfall list, the first");
  await once("playbook check");

  const { fingerprint } = machine.json<{ failures: { fingerprint: string }[] }>(cwd, "list").failures[0];
  const surfaces = [await mcpSurface(machine, cwd), await pageSurface(machine, cwd)];
  if (machine.env.WAYSIGN_DATABASE_URL) surfaces.push(await serviceSurface(machine, cwd));
  for (const [operation, input = {}, words = [], stdin] of queries(output, fingerprint)) {
    await repeated(operation, () => cli([...operation.split(" "), ...words], stdin));
    for (const surface of surfaces.filter(({ has }) => has(operation)))
      await repeated(`${operation}, ${surface.name}`, () => surface.call(operation, input));
  }
  await Promise.all(surfaces.map(({ close }) => close()));
  if (hasBrowser) {
    const browser = await openBrowser(machine, cwd);
    for (const [name, path] of views(fingerprint))
      await repeated(`${name}, browser`, () => browser.load(path));
    await browser.close();
  }

  for (const name of ["markdown export", "task report", "task export", "library absorb", "prune"])
    await once(name);
  await repeated("status, with task files", () => cli(["status"]));
  await once("db backup", join(folder, "backup.jsonl.gz"));
  await once("db restore", join(folder, "backup.jsonl.gz"));
  await once("forget", fingerprint, "--yes");
  return times;
}

function views(fingerprint: string): [name: string, path: string][] {
  const plain = "mail,worktrees,timeline,failures,brief,review,library,playbooks,statistics,audit,settings";
  return [
    ["board", "/"],
    ...plain.split(",").map((name): [string, string] => [name, `/${name}`]),
    ["a task", "/tasks/T-001"],
    ["a failure", `/failures/${fingerprint}`],
    ["pitfalls", "/library?kind=pitfall"],
    ["search", `/search?${new URLSearchParams({ q: WORDS })}`],
  ];
}

function queries(output: string, fingerprint: string): Query[] {
  const plain =
    "status,timeline,task list,list,stats,trend,review,audit,brief,consolidate,pitfall list,library list,playbook list,rules list";
  return [
    ...plain.split(",").map((operation): Query => [operation]),
    ["task add", { title: "Add refunds" }, ["Add refunds"]],
    ["task show", { task: "T-001" }, ["T-001"]],
    ["recall", { text: output }, [], output],
    ["search", { query: WORDS }, [WORDS]],
    ["ask", { question: WORDS }, [WORDS]],
    ["show", { fingerprint }, [fingerprint]],
    ["fix", { fingerprint, text: "Restart it" }, [fingerprint, "Restart it"]],
  ];
}
