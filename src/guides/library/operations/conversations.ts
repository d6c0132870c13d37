// The operations that take a conversation into a topic: `library capture` records it in a trace, `library
// stage` picks exchanges as candidates, and `library review` lets a person accept or reject them.
import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import { digestOf } from "../../../core/hash.ts";
import { SEARCH_CHARS_MAX } from "../../../core/limits.ts";
import type { Context } from "../../../core/operations/context.ts";
import { count, flag, maybeEmptyText, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { changedSinceSeen, requireSeen, seenField } from "../../../core/operations/seen.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { namespace as plainName } from "../../../knowledge/library/namespace-fields.ts";
import { storedName } from "../cards/edit.ts";
import { readCatalogue } from "../catalogue.ts";
import { acceptExchange } from "../conversations/accept.ts";
import { captureTrace, messagesOf } from "../conversations/capture.ts";
import {
  readStagedExchanges,
  type StagedExchange,
  saveReviewDecision,
  stageExchanges,
} from "../conversations/staged.ts";
import { withLibraryLock } from "../library.ts";
import { LIBRARY, TRACE } from "../limits.ts";
import { openLibraryAccess } from "../search/open-access.ts";
import { indexAfterWrite } from "./index-after-write.ts";
import { namespaceField, visibilityField } from "./input-fields.ts";
import { namespacesOf, type OpenedLibrary, openLibrary } from "./open-library.ts";

const STAGED_DEFAULT = 20;

export const libraryCapture = defineOperation({
  name: "library capture",
  summary: "Add an exchange to a conversation's trace.",
  input: z.object({
    session: text("Any name for the conversation", LIBRARY.nameChars),
    user: z.optional(maybeEmptyText("What the user said", TRACE.readChars)),
    agent: z.optional(maybeEmptyText("What the agent answered", TRACE.readChars)),
    namespace: namespaceField,
  }),
  async run(context: KnowledgeContext, { session, user, agent, namespace: named }) {
    const { library, isRemote } = await openLibraryAccess(context);
    if (!library.workspace.config.settings["library.conversations"]) throw captureIsOff(isRemote);
    const namespace = named ?? library.namespace;
    context.requireNamespace(namespace);
    const conversation = {
      host: isRemote ? "http" : "cli",
      session: `${context.actor.machineId} ${session}`,
      namespace,
      // A trace captured over HTTP is shared. A private one would be private to the service, and no caller
      // could find it.
      visibility: isRemote ? ("team" as const) : ("private" as const),
    };
    const id = captureTrace(library.workspace, conversation, messagesOf({ user, agent }));
    if (id) return { trace: { id, namespace } };
    throw new WaysignError("bad_input", {
      message: "Nothing was said.",
      next: "Give `user`, `agent` or both.",
    });
  },
});

function captureIsOff(isRemote: boolean): WaysignError {
  return new WaysignError(isRemote ? "forbidden" : "bad_config", {
    message: "Conversations are not captured here.",
    next: `${isRemote ? "The service's owner" : "Your user"} turns that on, with \`library.conversations\` in config.yaml.`,
  });
}

export const libraryStage = defineOperation({
  name: "library stage",
  summary: "Make candidates of captured exchanges, for a person to review.",
  input: z.object({
    about: z.optional(text("Only exchanges that have these words", SEARCH_CHARS_MAX)),
    namespace: namespaceField,
    limit: z.optional(count(`At most this many (default: ${STAGED_DEFAULT})`, 1, LIBRARY.files)),
  }),
  async run(context: KnowledgeContext, { about, namespace, limit = STAGED_DEFAULT }) {
    const opened = await openLibrary(context);
    const namespaces = namespacesOf(opened.library, namespace);
    const traces = opened.catalogue.documents.filter(
      (one) => one.kind === "trace" && namespaces.includes(one.namespace),
    );
    const { ids, more } = stageExchanges(opened.library, traces, {
      about,
      limit,
      warn: (message) => context.warn(message),
    });
    const staged = pendingIn(context, opened).filter(({ id }) => ids.includes(id));
    const isCapturing = context.workspace.config.settings["library.conversations"];
    return { staged: staged.map(stagedView), more, capturing: isCapturing };
  },
});

export const libraryReview = defineOperation({
  name: "library review",
  summary: "See staged exchanges, and let one into a topic or reject it.",
  input: z.object({
    id: z.optional(plainName("A candidate's id")),
    topic: z.optional(text("Accept it into this topic", LIBRARY.nameChars)),
    reject: flag("Reject it"),
    visibility: visibilityField,
    seen: seenField,
    yes: flag("Confirm: this is a person's act"),
  }),
  async run(context: KnowledgeContext, { id, topic, reject = false, visibility = "team", seen, yes }) {
    const decides = topic !== undefined || reject;
    if ((topic !== undefined && reject) || (decides && !id)) throw unclearReview();
    const opened = await openLibrary(context);
    const { library } = opened;
    if (!id) return { pending: pendingIn(context, opened).map(stagedView), reviewed: null };
    const shown = stagedView(pendingExchange(context, opened, id, seen));
    if (!decides) return { pending: [shown], reviewed: null };

    const question = reject
      ? "Reject this exchange?"
      : `Let this into a topic, with the visibility "${visibility}"?`;
    if (!yes) await context.askPerson(question, shown.text);
    const waitMs = LIBRARY.lockWaitMs.command;
    const reviewed = await withLibraryLock(library.state(), "review", { waitMs }, async () => {
      const staged = pendingExchange(context, opened, id, yes ? seen : shown.digest);
      if (topic === undefined) {
        saveReviewDecision(library, staged, "rejected");
        return { id, status: "rejected", card: null, topic: null };
      }
      const warn = (message: string): void => context.warn(message);
      const acceptance = { topic: storedName(library.redact, topic), visibility, warn };
      // The catalogue is read again, since another review may have added to the topic in the meantime.
      const accepted = await acceptExchange(library, await readCatalogue(library), staged, acceptance);
      return { id, status: "accepted", ...accepted };
    });
    if (!reviewed) throw anotherReviewRuns();
    if (reviewed.card) await indexAfterWrite(context, opened);
    return { pending: [], reviewed };
  },
});

function pendingIn(context: Context, { library }: OpenedLibrary): StagedExchange[] {
  return readStagedExchanges(library, (message) => context.warn(message)).filter(
    ({ status }) => status === "pending",
  );
}

/** Reads a candidate's file, and throws unless it still waits, and is as it was `seen`. */
function pendingExchange(
  context: Context,
  { library }: OpenedLibrary,
  id: string,
  seen?: string,
): StagedExchange {
  const named = readStagedExchanges(library, (message) => context.warn(message)).filter(
    (one) => one.id === id,
  );
  const [staged, subject] = [named.find(({ status }) => status === "pending"), `The exchange ${id}`];
  if (!staged)
    throw seen ? changedSinceSeen(subject, `It is ${named[0]?.status ?? "gone"}.`) : notPending(id);
  requireSeen(seen, stagedView(staged).digest, subject, "Its file was edited.");
  return staged;
}

function stagedView({ id, title, namespace, path, text: exchange }: StagedExchange) {
  return { id, title, namespace, path, text: exchange, digest: digestOf(title, namespace, exchange) };
}

function anotherReviewRuns(): WaysignError {
  return new WaysignError("held", {
    message: "Another process is deciding on an exchange of this library.",
    next: "Nothing changed. Try again when it has finished.",
  });
}

function unclearReview(): WaysignError {
  return new WaysignError("bad_input", {
    message: "A decision takes one candidate's id, and either --topic or --reject.",
    next: "Nothing changed. See the candidates with `waysign library review`.",
  });
}

function notPending(id: string): WaysignError {
  return new WaysignError("not_found", {
    message: `${id} is not waiting for a review.`,
    next: "See the candidates with `waysign library review`.",
  });
}
