// An agent in a worktree that is only a record of texts. What it learns comes from the real analysis and rules.
import { analyse } from "../../../src/fingerprint/analyse.ts";
import { summaryOf } from "../../../src/fixes/board-copy/fixes/summary.ts";
import { observe } from "../../../src/fixes/learning/analysis/advance-episodes.ts";
import { linesBetween } from "../../../src/fixes/learning/changes/lines-between.ts";
import { readLine } from "../../../src/fixes/learning/commands/line.ts";

const ROOT = "/work/shop";
const redact = (text) => text;

export class Desk {
  lessons = [];
  #files;
  #tracked;
  #episodes = [];
  #baselines = new Map();
  #atMs = 0;
  #cwd = ROOT;

  /** Only the files that it starts with are tracked. */
  constructor(files = {}) {
    this.#files = files;
    this.#tracked = Object.keys(files);
  }

  write(files) {
    this.#files = { ...this.#files, ...files };
    this.#episodes = this.#episodes.map((episode) => ({ ...episode, isEdited: true }));
    return this;
  }

  /** The folder that its shell is in from now on. */
  in(folder) {
    this.#cwd = folder ? `${ROOT}/${folder}` : ROOT;
    return this;
  }

  /** With any output it fails, unless the exit code says otherwise. */
  run(command, output = "", exitCode = output ? 1 : 0) {
    const place = { worktree: ROOT, cwd: this.#cwd };
    const failure = analyse({ command, output, exitCode, ...place }, redact);
    const ended = {
      command,
      steps: readLine(command, { ...place, redact }),
      output,
      exitCode,
      sighting: failure && { failure, command, exitCode, platform: "linux", versions: {} },
      advice: output,
      atMs: ++this.#atMs,
    };
    const { episodes, lessons } = observe(this.#episodes, ended, {
      worktree: { has: (path) => path in this.#files, isTracked: (path) => this.#tracked.includes(path) },
      changes: ({ openedAtMs }) => this.#since(this.#baselines.get(openedAtMs)),
      written: () => ({ files: [], made: [] }),
    });
    this.#baselines.set(this.#atMs, this.#files);
    this.#episodes = episodes;
    this.lessons.push(...lessons);
    return this;
  }

  fail = (error = "A") => this.run("make", `error: ${error}`);
  pass = () => this.run("make");

  /** By the message of each failure. */
  get fixes() {
    const cured = this.lessons.filter(({ kind, cure }) => kind === "overcome" && cure);
    return Object.fromEntries(
      cured.map(({ episode, cure }) => [episode.sighting.failure.headline.replace(/^error: /, ""), cure]),
    );
  }

  /** As agents would read them. */
  get remedies() {
    return Object.values(this.fixes).map(summaryOf);
  }

  get retries() {
    return this.lessons.filter(({ kind }) => kind === "retried").map(({ passed }) => passed);
  }

  #since(before) {
    const changed = Object.entries(this.#files).filter(([path, text]) => (before[path] ?? null) !== text);
    const files = changed.map(([path, text]) => ({
      path,
      stamp: String(text),
      isDeleted: text === null,
      isUntracked: !this.#tracked.includes(path),
      ...linesBetween(before[path] ?? "", text ?? ""),
    }));
    return { files, leftovers: [] };
  }
}
