// Replays one project's tool calls in time order, through the same code that the hooks run. It uses a scratch
// board, whose clock follows the transcripts.
import { type Agent, agentById } from "../../../coord/agents/agent.ts";
import { addAgent } from "../../../coord/agents/heartbeat.ts";
import type { Board } from "../../../coord/board.ts";
import { openScratchBoard } from "../../../coord/open.ts";
import { BoundedMap } from "../../../hooks/shared/transcript-rows.ts";
import { derivedId } from "../../core/hash.ts";
import type { Settings } from "../../core/settings/settings.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { countSession } from "../../fixes/board-copy/failures/cause-counts.ts";
import { lineContextOf, readShellLine } from "../../fixes/learning/commands/shell-line.ts";
import {
  markEditing,
  markEpisodesChanged,
  mayLearnFrom,
} from "../../fixes/learning/episodes/open-episodes.ts";
import { learnFromCommand, saveBaseline } from "../../fixes/learning/learn-from-command.ts";
import type { ResolvedEpisode } from "../../fixes/learning/record-findings.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import type { KnownFix } from "../../fixes/matching/known-fixes.ts";
import { recordFailure } from "../../fixes/recording/record-failure.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import { clearShownFor } from "../../work/shown-notices.ts";
import { briefLines, briefText } from "../brief/compose-brief.ts";
import { lookUpOnBoard } from "../command-end/board-lookup.ts";
import { failureNotice, newFixNotice } from "../notices/failure-notice.ts";
import type { JournalCommand, JournalEntry } from "./journal.ts";
import type { OwnFiles } from "./own-files.ts";
import { ReplayedWorktree } from "./worktree.ts";

/**
 * One row of the `--told` file: text that an agent would have been shown. At a session's start, `call` is
 * null and the text is the brief.
 */
export interface ReplayedNotice {
  session: string;
  call: string | null;
  when: "start" | "after";
  text: string;
}

export interface ReplayCallbacks {
  onNotice(notice: ReplayedNotice): void;
  onFailure(agent: Agent, occurrence: Occurrence, known: readonly KnownFix[]): void;
  onEpisodeEnd(agent: Agent, outcome: ResolvedEpisode): void;
}

export class ProjectReplay {
  readonly board: Board;
  readonly #settings: Settings;
  readonly #projectId: string;
  readonly #ownFiles: OwnFiles | undefined;
  readonly #callbacks: ReplayCallbacks;
  readonly #contexts = new BoundedMap<AgentContext & { worktree: ReplayedWorktree }>();
  #nowMs = 0;

  constructor(
    workspace: Workspace,
    projectId: string,
    ownFiles: OwnFiles | undefined,
    callbacks: ReplayCallbacks,
  ) {
    this.#settings = workspace.config.settings;
    this.#projectId = projectId;
    this.#ownFiles = ownFiles;
    this.#callbacks = callbacks;
    this.board = openScratchBoard(workspace.boardOptions, {
      clock: { now: () => ({ wallMs: this.#nowMs, awakeMs: 0, boot: null }), wokeAtMs: () => undefined },
      machine: { scope: () => "", hasDied: () => false, locateWorktree: () => undefined },
      // The journal's text is redacted already.
      redact: (text) => text,
      staleAfterMs: this.#settings["board.stale_after"],
    });
    // Nobody else reads this board, and a commit for each step would take most of the time.
    this.board.run("BEGIN");
  }

  async replayEntry(entry: JournalEntry): Promise<void> {
    this.#nowMs = entry.atMs;
    const context = this.#contextOf(entry);
    for (const edit of entry.kind === "edit" ? [entry.edit] : entry.edits) {
      if (!edit || this.#ownFiles?.isIgnored(edit.path)) markEpisodesChanged(this.board, context.agent);
      else {
        context.worktree.recordEdit(edit);
        markEditing(this.board, context.agent);
      }
    }
    const notice = entry.kind === "command" ? await this.#run(context, entry) : undefined;
    const text = notice ?? newFixNotice(context);
    if (text) this.#callbacks.onNotice({ session: entry.session, call: entry.call, when: "after", text });
  }

  async #run(
    context: AgentContext & { worktree: ReplayedWorktree },
    entry: JournalEntry & JournalCommand,
  ): Promise<string | undefined> {
    const { board, agent, worktree } = context;
    const { command, output } = entry;
    const steps = readShellLine(command, lineContextOf(context, entry));
    for (const step of steps) worktree.recordStep(step, output);

    const failed = entry.failed && { ...entry.failed, text: output };
    const lookup = failed && lookUpOnBoard(context, failed, steps);
    if (failed && lookup) {
      this.#callbacks.onFailure(agent, failed.occurrence, lookup.known);
      recordFailure(board, agent, { occurrence: failed.occurrence, eventId: entry.id });
    } else clearShownFor(board, agent, command);
    if (!failed && !mayLearnFrom(board, agent, command)) return undefined;

    for (const outcome of await learnFromCommand(context, { ...entry, failed, steps }))
      this.#callbacks.onEpisodeEnd(agent, outcome);
    await saveBaseline(context);
    return failed && lookup && failureNotice(context, { occurrence: failed.occurrence, command, ...lookup });
  }

  #contextOf(entry: JournalEntry): AgentContext & { worktree: ReplayedWorktree } {
    const key = [entry.session, entry.subagent, entry.worktree].join();
    const context = this.#contexts.take(key) ?? {
      board: this.board,
      settings: this.#settings,
      agent: { ...this.#agentOf(entry), worktree: entry.worktree },
      worktree: new ReplayedWorktree(this.#ownFiles),
      projectId: () => this.#projectId,
    };
    this.#contexts.set(key, context);
    return context;
  }

  #agentOf(entry: JournalEntry): Agent {
    const { session, subagent, host } = entry;
    const id = derivedId(24, session, subagent ?? "");
    const known = agentById(this.board, id);
    if (known) return known;
    const parent = subagent === undefined ? undefined : this.#agentOf({ ...entry, subagent: undefined });
    const agent = addAgent(
      this.board,
      `${host}-${id.slice(0, 6)}`,
      { worktree: null, branch: null, host, parentId: parent?.id },
      id,
    );
    if (parent) return agent;

    const lines = briefLines({ board: this.board, settings: this.#settings, worktree: undefined });
    countSession(
      this.board,
      agent,
      lines.flatMap(({ keys }) => keys),
    );
    this.#callbacks.onNotice({ session, call: null, when: "start", text: briefText(lines) ?? "" });
    return agent;
  }
}
