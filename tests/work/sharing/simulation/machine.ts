// A real board with a simulated clock. Its agents' calls run the real rules and the real client, as the operations
// do, but over a network that the test controls.
import { agentById } from "../../../../coord/agents/agent.ts";
import { addAgent, recordHeartbeat } from "../../../../coord/agents/heartbeat.ts";
import { Board } from "../../../../coord/board.ts";
import { isSharing } from "../../../../coord/membership.ts";
import { boardFile, openBoard, openBoardInMemory } from "../../../../coord/open.ts";
import { claimNext, claimTask } from "../../../../coord/tasks/claims.ts";
import { addTask, editTask } from "../../../../coord/tasks/edit.ts";
import { cancelTask, finishTask, releaseTask, updateTask } from "../../../../coord/tasks/status-changes.ts";
import { WaysignError } from "../../../../src/core/errors.ts";
import { shippedMigrations } from "../../../../src/core/package.ts";
import { ListClient } from "../../../../src/work/sharing/client.ts";
import { ownList } from "../../../../src/work/sharing/open-list.ts";
import { SharedList } from "../../../../src/work/sharing/shared-list.ts";
import { taskOrThrow } from "../../../../src/work/tasks/operations/refusals.ts";
import { boardOptions, FakeWorld } from "../../../support/board.ts";
import { scratchFolder } from "../../../support/scratch.ts";

const HERE = { worktree: null, branch: null };
const IN_MEMORY = boardOptions("", shippedMigrations("board"));

export const unreachable = () =>
  new WaysignError("knowledge_unavailable", { message: "The network has failed.", next: "Try again." });

export class Machine {
  world = new FakeWorld();
  name;
  board;

  /** With `original`, the board is a copy of that machine's file. */
  constructor(name, original = undefined) {
    this.name = name;
    this.world.scope = name;
    if (!original) {
      this.board = openBoardInMemory(IN_MEMORY, this.world);
      return;
    }
    const folder = scratchFolder();
    original.board.run("VACUUM INTO ?", boardFile(folder));
    this.world.time = { ...original.world.time };
    this.board = openBoard(boardOptions(folder), this.world);
    this.board.run("PRAGMA synchronous = OFF");
  }

  /** The agent's id is its name, so that a failure is easy to read. */
  join = (id, parentId = undefined) => addAgent(this.board, id, { ...HERE, parentId }, id);

  client = (send) => new ListClient({ board: this.board, machine: this.name, send });

  /** Records the agent's heartbeat, and returns what it can do in one call. */
  call(id, send) {
    const { board } = this;
    const agent = recordHeartbeat(board, agentById(board, id), HERE);
    const list = isSharing(board)
      ? new SharedList({ board, author: agent, warn() {} }, this.client(send))
      : ownList(board);
    const orThrow = (rule) => () => taskOrThrow(board, rule());
    const asHolder =
      (rule, more = {}) =>
      (number, reason) =>
        list.changeAsHolder(
          agent,
          number,
          orThrow(() => rule(board, number, { agent, reason, ...more })),
        );
    return {
      agent,
      add: (title, after = []) =>
        list.change(orThrow(() => addTask(board, agent, { title, after, fileName: (_, uid) => uid }))),
      edit: (number, edit) => list.change(orThrow(() => editTask(board, agent, number, edit))),
      claim: (number, options = {}) =>
        list.claim(
          orThrow(() => claimTask(board, agent, number, options)),
          { agent },
        ),
      next: (options = {}) =>
        list.claim(
          orThrow(() => claimNext(board, agent, [], options)),
          { agent, next: { lacking: [] } },
        ),
      assign: (number, assignee, options = {}) =>
        list.change(orThrow(() => claimTask(board, assignee, number, { ...options, assignedBy: agent }))),
      done: asHolder(finishTask),
      release: asHolder(releaseTask),
      cancel: asHolder(cancelTask),
      reopen: asHolder(updateTask, { to: "todo" }),
    };
  }

  /** Runs `work` between two transactions, as another process could, when `count` more have ended. */
  afterTransactions(count, work = undefined) {
    const { board } = this;
    delete board.write;
    if (!work) return;
    let [left, depth] = [count, 0];
    board.write = (inner) => {
      depth++;
      try {
        return Board.prototype.write.call(board, inner);
      } finally {
        if (--depth === 0 && --left === 0) {
          delete board.write;
          work();
        }
      }
    };
  }

  /** All that the agent has been sent, by other agents or by waysign. */
  mailOf = (id) =>
    this.board.all(
      "SELECT id, text, task_uid AS taskUid FROM messages WHERE recipient_id = ? ORDER BY id",
      id,
    );
}
