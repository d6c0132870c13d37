// An agent whose worktree is a map of paths to texts. What it learns comes from the real analysis and rules.
import { analyse } from "../../../src/fingerprint/analyse.ts";
import { summaryOf } from "../../../src/fixes/board-copy/fixes/summary.ts";
import { advanceEpisodes } from "../../../src/fixes/learning/analysis/advance-episodes.ts";
import type { EpisodeFinding } from "../../../src/fixes/learning/analysis/types.ts";
import { linesBetween } from "../../../src/fixes/learning/changes/lines-between.ts";
import { readShellLine } from "../../../src/fixes/learning/commands/shell-line.ts";

const ROOT = "/work/shop";
const redact = (text) => text;

export class FakeAgent {
  findings: EpisodeFinding[] = [];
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

  /** Runs a command. By default it fails if it has any output. */
  run(command, output = "", exitCode = output ? 1 : 0) {
    const place = { worktree: ROOT, cwd: this.#cwd };
    const failure = analyse({ command, output, exitCode, ...place }, redact);
    const ended = {
      command,
      steps: readShellLine(command, { ...place, redact }),
      output,
      exitCode,
      occurrence: failure && { failure, command, exitCode, platform: "linux", versions: {} },
      advice: output,
      atMs: ++this.#atMs,
    };
    const { episodes, findings } = advanceEpisodes(this.#episodes, ended, {
      worktree: { has: (path) => path in this.#files, isTracked: (path) => this.#tracked.includes(path) },
      changes: ({ openedAtMs }) => this.#since(this.#baselines.get(openedAtMs)),
      written: () => ({ files: [], made: [] }),
    });
    this.#baselines.set(this.#atMs, this.#files);
    this.#episodes = episodes;
    this.findings.push(...findings);
    return this;
  }

  fail = (error = "A") => this.run("make", `error: ${error}`);
  pass = () => this.run("make");

  /** The learned changes, by the message of their failure. */
  get fixes() {
    return Object.fromEntries(
      this.learned.map(({ episode, change }) => [
        episode.sighting.failure.headline.replace(/^error: /, ""),
        change,
      ]),
    );
  }

  /** Each resolved episode that gave a fix, oldest first. */
  get learned() {
    return this.findings.flatMap((finding) =>
      finding.kind === "resolved" && finding.draft ? { episode: finding.episode, change: finding.draft } : [],
    );
  }

  /** The text of each fix, as agents would read it. */
  get fixTexts() {
    return Object.values(this.fixes).map(summaryOf);
  }

  get retries() {
    return this.findings.filter(({ kind }) => kind === "retried").map(({ passed }) => passed);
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
