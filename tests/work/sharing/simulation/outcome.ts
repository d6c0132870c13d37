// What must hold at the end of a simulation, once the network has healed.
import { expect } from "vitest";
import { feed } from "../../../../coord/agents/posts.ts";
import { hasHistory, unsentCount } from "../../../../coord/sharing/outgoing.ts";
import { fieldsOf } from "../../../../coord/tasks/fields.ts";
import { isRefused, logOf } from "../../../../coord/tasks/log.ts";
import { allTasks, tasksHeldBy } from "../../../../coord/tasks/task.ts";
import { plainId } from "./team.ts";

const brief = ({ id, atMs, kind, to, fence, reason, agentId }) =>
  [id, atMs, kind, to, fence, reason, plainId(agentId)].join(" ");

const heldBy = ({ machine, id }) => tasksHeldBy(machine.board, id).map(({ uid }) => uid);

/** The text of the agent's mail about a task, after the message `since`. */
function mailAbout({ machine, id }, uid, since = 0) {
  const mail = machine.mailOf(id).filter((message) => message.taskUid === uid && message.id > since);
  return mail.map(({ text }) => text).join("\n");
}

/** The lines that a call has left in the list. */
function linesOf({ lines, tasks }, { words }) {
  const textOf = ({ kind, reason, edit, taskUid }) =>
    kind === "added" ? tasks.get(taskUid).head.fields.title : (edit?.description ?? reason);
  return lines.filter((line) => textOf(line).includes(words));
}

export function expectBoardsAlike({ server, machines, agents }) {
  const listed = [...server.tasks.values()].map(({ uid, number, head, state }) => ({
    ...{ uid, number, fields: head.fields, status: state.status, fence: state.fence },
    ...{ holder: plainId(state.holderId), log: server.logOf(uid).map(brief) },
  }));
  for (const { board, name } of machines) {
    const copy = allTasks(board).map((task) => ({
      ...{ uid: task.uid, number: task.number, fields: fieldsOf(board, task), status: task.status },
      ...{ fence: task.fence, holder: plainId(task.holderId), log: logOf(board, task).map(brief) },
    }));
    expect(copy, name).toEqual(listed.toSorted((a, b) => a.number - b.number));
    expect([hasHistory(board), unsentCount(board)], name).toEqual([false, 0]);
  }
  const held = agents.flatMap(heldBy);
  expect(held, "two holders").toEqual([...new Set(held)]);
}

export function expectEachLineOnce({ server, outcomes, upsets }) {
  for (const outcome of outcomes) {
    const { agent, words, told, writesLine, error = "" } = outcome;
    const [lines, what] = [linesOf(server, outcome), `call ${words} by ${agent.id}, ${told} ${error}`];
    const taken = lines.filter((line) => !isRefused(line));
    expect(taken.length, what).toBeLessThanOrEqual(told === "refused" ? 0 : 1);
    if (told !== "made" || !writesLine) continue;
    expect(lines.length, what).toBeGreaterThan(0);
    // Of a board and its copy, the one that keeps the key hears of a refusal.
    if (taken.length === 0 && !upsets.has("copy"))
      expect(mailAbout(agent, lines[0].taskUid), what).toContain("refused your change");
  }
}

/** Mail and posts are sent once, so a restore can lose them. A board's copy may get its original's mail too. */
export function expectEachMessageOnce({ machines, posts, mail, upsets }) {
  const [fewest, most] = [upsets.has("restore") ? 0 : 1, upsets.has("copy") ? 2 : 1];
  for (const { board, name } of machines) {
    const texts = feed(board, posts.length + 1).map(({ text }) => text);
    expect(texts.toSorted(), name).toEqual(posts.filter((text) => fewest > 0 || texts.includes(text)).sort());
  }
  for (const { text, to } of mail) {
    const { length } = machines.flatMap((machine) => machine.mailOf(to)).filter((got) => got.text === text);
    expect(length, text).toBeGreaterThanOrEqual(fewest);
    expect(length, text).toBeLessThanOrEqual(most);
  }
}

/** Whether the agent gives up a task with this line. */
const isEndBy = ({ id }, { kind, agentId, callerId }) =>
  !["added", "edited"].includes(kind) && plainId(kind === "claimed" ? callerId : agentId) === id;

export function expectLosersTold({ server, agents, outcomes, note }) {
  for (const agent of agents) {
    // An agent that has lost the answer to its own call knows that this may have ended its claim.
    const unanswered = outcomes
      .filter((outcome) => outcome.agent === agent && outcome.told === "unknown")
      .flatMap((outcome) => linesOf(server, outcome));
    // Until a board's copy is found out, an agent on one cannot be told from its twin on the other.
    const hasTwin = agents.some((other) => other !== agent && other.id === agent.id);
    const ownEnds = (hasTwin ? server.lines : unanswered).filter((line) => isEndBy(agent, line));
    for (const [uid, since] of agent.holds) {
      if (heldBy(agent).includes(uid) || ownEnds.some(({ taskUid }) => taskUid === uid)) continue;
      const what = `${agent.id} has lost its claim in\n${server.logOf(uid).map(brief).join("\n")}\n`;
      expect(mailAbout(agent, uid, since), what).toMatch(/Stop your work|refused your change/);
      note("told of a lost claim");
    }
  }
}

export function expectHoldersTold({ server, agents, outcomes, note }) {
  for (const agent of agents) {
    for (const uid of heldBy(agent).filter((held) => !agent.holds.has(held))) {
      const claim = server.logOf(uid).findLast(({ kind }) => kind === "claimed");
      // A process that dies in mid-call tells nobody, on a single board too.
      const call = outcomes.find(({ words }) => claim.reason.includes(words));
      if (agent.hasDied || call?.told === "nothing") continue;
      expect(mailAbout(agent, uid), `${agent.id} holds by ${brief(claim)}`).toMatch(/you hold (it|T-\d+:)/i);
      note("told of a claim");
    }
  }
}
