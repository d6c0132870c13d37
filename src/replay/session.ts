// One agent's deeds, taken through the rules by which the hooks learn.
import { resolve } from "node:path";
import type { Deed } from "../../hooks/transcript.ts";
import { derivedId } from "../base/hash.ts";
import { BASELINE, COMMAND_READ_CHARS_MAX } from "../base/limits.ts";
import { pathWithin } from "../base/paths.ts";
import { isIgnoredPath } from "../config/ignored-paths.ts";
import { plainlySucceeded } from "../failure/classification/classify.ts";
import { parseCommand } from "../failure/classification/shell.ts";
import { type FileChange, givesOnlyName } from "../learning/changes/file-change.ts";
import { linesBetween } from "../learning/changes/lines-between.ts";
import { readLine } from "../learning/commands/line.ts";
import { type Episode, fingerprintOf } from "../learning/episode.ts";
import { observe } from "../learning/observe.ts";
import { isIgnoredCommand } from "../memory/capture/ignored.ts";
import { isOwnDoing } from "../memory/capture/own-commands.ts";
import { type Sighted, sightThere } from "../memory/capture/sighting.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { EditLog } from "./edit-log.ts";
import type { Journal } from "./journal.ts";
import type { Whereabouts } from "./projects.ts";

export interface Stage {
  workspace: Workspace;
  journal: Journal;
  /** Whether git ignores a path of this project, as far as that can still be known. */
  isUnversioned(project: string, path: string): boolean;
}

interface Track {
  /** Of its first failure. */
  id: string;
  openedAtMs: number;
  edits: EditLog;
}

type Command = Deed & { kind: "command" };

const ID_DIGITS = 24;

export class ReplayedSession {
  readonly #stage: Stage;
  readonly #place: Whereabouts;
  readonly #host: string;
  #id: string | undefined;
  #episodes: Episode[] = [];
  #tracks = new Map<string, Track>();

  constructor(stage: Stage, place: Whereabouts, host: string) {
    this.#stage = stage;
    this.#place = place;
    this.#host = host;
  }

  take(deed: Deed, cwd: string): void {
    const id = derivedId(ID_DIGITS, this.#place.project, deed.id, String(deed.atMs));
    this.#id ??= id;
    const { worktree } = this.#place;
    if (deed.kind === "edit")
      this.#stage.journal.addEdit({ id, worktree, session: this.#id, atMs: deed.atMs });
    if (deed.kind === "command")
      this.#run({ ...deed, command: deed.command.slice(0, COMMAND_READ_CHARS_MAX) }, id, cwd);
    else if (this.#episodes.length > 0) this.#edit(deed, id, cwd);
  }

  #edit(
    { path: named, before, after, isDeleted }: Deed & { kind: "edit" },
    stamp: string,
    cwd: string,
  ): void {
    const { workspace, isUnversioned } = this.#stage;
    const { redact, config } = workspace;
    this.#episodes = this.#episodes.map((episode) => ({ ...episode, isStirred: true }));
    const path = pathWithin(this.#place.worktree, resolve(cwd, named));
    if (!path || isIgnoredPath(config, path) || isUnversioned(this.#place.project, path)) return;
    const isRead = !givesOnlyName(path) && Math.max(before.length, after.length) <= BASELINE.fileBytes;
    const lines = isRead ? linesBetween(redact(before), redact(after)) : { lines: [] };
    const change: FileChange = { path: redact(path), stamp, isDeleted, ...lines };
    for (const { edits } of this.#tracks.values()) edits.add(change);
  }

  #run(deed: Command, id: string, cwd: string): void {
    const { workspace, journal } = this.#stage;
    const { project, worktree } = this.#place;
    const sighted = this.#sight(deed, cwd);
    if (!sighted && this.#episodes.length === 0) return;

    const steps = readLine(deed.command, { worktree, cwd, redact: workspace.redact });
    // What was edited through the shell cannot be seen here, and a fix without it would be wrong.
    const isBlind = steps.some(({ effect }) => effect === "edits" || effect === "unknown");
    const open = this.#episodes.map((episode) => ({ ...episode, isVoid: episode.isVoid || isBlind }));
    const trackOf = (episode: Episode): Track | undefined => this.#tracks.get(fingerprintOf(episode));
    const { episodes, lessons } = observe(
      open,
      { ...deed, steps, sighting: sighted?.sighting },
      (episode) => ({
        files: trackOf(episode)?.edits.files ?? [],
        leftovers: [],
      }),
    );

    const common = { project, atMs: deed.atMs, host: this.#host, session: this.#id ?? id };
    for (const lesson of lessons) {
      const { sighting } = lesson.episode;
      const episode = trackOf(lesson.episode)?.id ?? id;
      const span = { worktree, sinceMs: lesson.episode.openedAtMs };
      if (lesson.kind === "retried")
        journal.addRetry({ ...common, ...span, id, sighting, passed: lesson.passed });
      if (lesson.kind === "passed" && lesson.change)
        journal.addFix({ ...common, ...span, id: episode, sighting, change: lesson.change });
    }
    this.#episodes = episodes;
    this.#tracks = new Map(
      episodes.map((episode) => {
        const [track, { openedAtMs }] = [trackOf(episode), episode];
        return [
          fingerprintOf(episode),
          track?.openedAtMs === openedAtMs ? track : { id, openedAtMs, edits: new EditLog() },
        ];
      }),
    );
    const episode = sighted && this.#tracks.get(sighted.sighting.failure.fingerprint)?.id;
    if (sighted) journal.addFailure({ ...common, ...sighted, id, episode });
  }

  #sight({ command, output, exitCode }: Command, cwd: string): Sighted | undefined {
    const { workspace } = this.#stage;
    const { worktree } = this.#place;
    const steps = parseCommand(command);
    const report = { command, output, exitCode, cwd, worktree };
    const isPassedOver =
      plainlySucceeded(steps, exitCode) ||
      isOwnDoing(steps, report) ||
      isIgnoredCommand(workspace.config, worktree, command, cwd);
    return isPassedOver ? undefined : sightThere(workspace, report);
  }
}
