import { randomUUID } from "node:crypto";
import { derivedId } from "../../src/core/hash.ts";
import { DAY } from "../../src/core/time/duration.ts";
import { RULES_VERSION } from "../../src/fingerprint/limits.ts";
import { EVENT_FORMAT } from "../../src/knowledge/model/events.ts";

const source = { at: "2026-01-01T00:00:00.000Z", agent: "east", branch: "main" };

export const actor = { agent: "lead", machine: "desk" };

export const daysAgo = (days) => new Date(Date.now() - days * DAY).toISOString();

export const fingerprintOf = (headline) => derivedId(12, headline);

export function sampleOccurrence(headline, more = {}) {
  const texts = { headline, signature: headline, excerpt: `${headline}\n  at app.js` };
  const traits = {
    rulesVersion: RULES_VERSION,
    category: "general",
    tool: "node",
    code: null,
    transient: false,
  };
  const failure = { fingerprint: fingerprintOf(headline), ...texts, ...traits, ...more };
  return { failure, command: "node app.js", exitCode: 1, platform: "linux", versions: {} };
}

export const event = (kind, payload) => ({
  id: randomUUID(),
  format: EVENT_FORMAT,
  kind,
  payload: { ...source, ...payload },
});

export const failureEvent = (headline, more = {}) =>
  event("failure", { sighting: sampleOccurrence(headline), ...more });

export function fixEvent(headline, text, more = {}) {
  const ids = { fixId: `F-${randomUUID()}`, versionId: randomUUID(), parentId: null };
  return event("fix", {
    ...ids,
    text,
    origin: "recorded",
    global: false,
    sighting: sampleOccurrence(headline),
    ...more,
  });
}

export function revisionEvent({ payload }, text) {
  return event("fix", { ...payload, versionId: randomUUID(), parentId: payload.versionId, text });
}

export function outcomeEvent({ payload: { fixId, versionId } }, agentId, outcome, episode = "") {
  return event("outcome", { fixId, versionId, agentId, outcome, episode, replaces: null });
}

/** Joins a new project as a board would, and gives functions that make a board's calls to it. */
export async function joinProject(knowledge, request = {}) {
  const boardId = randomUUID();
  const joined = await knowledge.join({
    boardId,
    name: `git.example/${randomUUID()}`,
    roots: [],
    ...request,
  });
  const projectId = joined.project.id;
  let position = 0;
  return {
    ...joined,
    boardId,
    projectId,
    push: (...events) =>
      knowledge.push({ boardId, projectId, events: events.map((one) => ({ ...one, position: ++position })) }),
    pull: (more = {}) => knowledge.pull({ boardId, scopeId: projectId, after: 0, limit: 1000, ...more }),
    failure: (headline) => knowledge.failure({ projectId, fingerprint: fingerprintOf(headline) }),
    stats: () => knowledge.stats({ projectId }),
    forget: (selection) => knowledge.forget({ projectId, selection, id: randomUUID(), actor }),
    audit: () => knowledge.audit({ scopeIds: [projectId], limit: 100 }),
  };
}
