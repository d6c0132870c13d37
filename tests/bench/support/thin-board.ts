// Speaks a board's protocol with the team's list, but keeps only its cursor and which tasks are free. With these
// the service can be loaded as by boards that have machines of their own.
import { randomId } from "../../../coord/ids.ts";
import type { Cursor } from "../../../coord/membership.ts";
import type { ExchangeRequest, Roster, SharedLine } from "../../../coord/sharing/protocol.ts";
import { HOUR } from "../../../src/core/time/duration.ts";
import type { Knowledge } from "../../../src/knowledge/knowledge.ts";

export class ThinBoard {
  readonly roster: Roster;
  readonly #knowledge: Knowledge;
  readonly #projectId: string;
  readonly #boardKey = randomId();
  /** The numbers of the free tasks, by uid and in order. */
  readonly #free = new Map<string, number>();
  readonly #numbers = new Map<string, number>();
  #cursor: Cursor = { listId: null, changeNumber: 0 };

  constructor(knowledge: Knowledge, projectId: string, agentCount: number) {
    this.#knowledge = knowledge;
    this.#projectId = projectId;
    const agents = Array.from({ length: agentCount }, (_, index) => ({
      ...{ id: randomId(), name: `agent-${index}`, host: "cli", branch: "main", state: "active" as const },
      ...{ isPerson: false, silentMs: 0, reservations: [] },
    }));
    this.roster = { sequence: 1, stamp: randomId(), agents };
  }

  async exchange(parts: Partial<ExchangeRequest> = {}) {
    const answer = await this.#knowledge.exchangeTasks({
      ...{ projectId: this.#projectId, boardKey: this.#boardKey, machine: "thin", cursor: this.#cursor },
      ...{ leaseMs: HOUR, roster: this.roster, waiting: [], messages: [], ...parts },
    });
    const { heads, lines, upTo } = answer.changes;
    for (const { uid, number } of heads)
      for (const known of [this.#free, this.#numbers]) known.set(uid, number);
    for (const { kind, taskUid } of lines) if (kind === "claimed") this.#free.delete(taskUid);
    this.#cursor = { listId: answer.listId, changeNumber: Math.max(upTo, this.#cursor.changeNumber) };
    return answer;
  }

  async claimNext({ id, name }: Roster["agents"][number], runnersUpCount: number) {
    while (this.#free.size > 0) {
      const [first] = this.#free.keys();
      const line: SharedLine = {
        ...{ taskUid: first, id: randomId(), atMs: Date.now(), kind: "claimed", from: "todo", to: "doing" },
        ...{ agent: name, agentId: id, fence: 1, worktree: "shop", branch: "main", head: null },
        ...{ uncommitted: [], edit: null, reason: "claimed" },
      };
      const runnersUp = [...this.#free.values()].slice(0, runnersUpCount);
      const { taskUid } = await this.exchange({
        proposal: { heads: [], lines: [line], plans: [], runnersUp },
      });
      if (taskUid === undefined) continue;
      const finished = {
        ...line,
        taskUid,
        id: randomId(),
        kind: "finished",
        from: "doing",
        to: "done",
      } as const;
      return {
        number: this.#numbers.get(taskUid) ?? 0,
        finish: () => this.exchange({ waiting: [finished] }),
      };
    }
    return undefined;
  }
}
