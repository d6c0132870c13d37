// The knowledge base as one token may use it. Every request to the service, of either kind, goes through here.
import { WaysignError } from "../../core/errors.ts";
import type { Redact } from "../../core/redaction/redact.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Knowledge, KnowledgeMethod } from "../../knowledge/knowledge.ts";
import { knowledgeThrough } from "../../knowledge/remote/calls.ts";
import { requireAccess } from "../../knowledge/team/access.ts";
import type { Actor, Sender, TakePage, Token } from "../../knowledge/upkeep.ts";
import type { CallRule } from "./call-rule.ts";
import { CALL_RULES } from "./calls.ts";
import { narrowedLibrary } from "./library-calls.ts";
import { redactedAgain } from "./redact-again.ts";
import { outOfReach, TokenReach } from "./token-reach.ts";

/** The fields that the rules below look at, whichever call has them. */
interface Request {
  projectId?: string;
  actor?: Actor;
}

export function guardedKnowledge(knowledge: Knowledge, token: Token, redact: Redact): Knowledge {
  const reach = new TokenReach(knowledge, token);
  const vouched = <Who extends Sender>(who: Who): Who => ({
    ...redactedAgain(who, redact),
    token: token.name,
    isRestricted: token.access !== "admin",
    isLimited: reach.isLimited,
  });

  const narrowed: Knowledge = {
    ...knowledge,
    ...narrowedLibrary(knowledge, token, redact),
    identify: async (request) => ({ ...(await knowledge.identify(request)), access: token.access }),
    async findProject(request) {
      const project = await knowledge.findProject(request);
      return project && (await reach.includes(project.id)) ? project : null;
    },
    async join(request) {
      const named = {
        ...request,
        name: redact(request.name),
        origin: request.origin && redact(request.origin),
      };
      await reach.requireName(named.name);
      const confinedTo =
        token.access === "read" ? "read" : (request.confinedTo ?? (reach.isLimited ? "name" : undefined));
      return knowledge.join({ ...named, confinedTo, by: vouched({}) });
    },
    push: ({ events, sender = {}, ...request }) =>
      knowledge.push({ ...request, events: redactedAgain(events, redact), sender: vouched(sender) }),
    absorb: ({ records, ...request }) =>
      knowledge.absorb({ ...request, records: redactedAgain(records, redact) }),
    reviewCase: ({ snapshot, decision, ...request }) =>
      knowledge.reviewCase({ ...request, ...redactedAgain({ snapshot, decision }, redact) }),
    setPackage: ({ entries, ...request }) =>
      knowledge.setPackage({ ...request, entries: redactedAgain(entries, redact) }),
    audit({ scopeIds, ...page }) {
      // The entries of the knowledge base itself name its tokens.
      if (!scopeIds) reach.requireAdminOfAll();
      return knowledge.audit({
        scopeIds: scopeIds?.filter((id) => id !== GLOBAL_SCOPE || reach.isAdminOfAll) ?? null,
        ...page,
      });
    },
    dump(request, take) {
      if (!request.projectId) reach.requireAdminOfAll();
      return knowledge.dump(request, take);
    },
    prune(request) {
      if (!request.isRoutine) reach.requireAdminOfAll();
      return knowledge.prune(request);
    },
  };

  return knowledgeThrough(async (method, given, take) => {
    const rule = CALL_RULES[method] as CallRule<Request> | null;
    if (!rule) throw outOfReach("The service keeps this call to itself.");
    requireAccess(token.access, rule.needs);
    const request = parsed(method, rule, given);
    await reach.require(rule.reaches?.(request) ?? [request.projectId]);
    const checked = request.actor ? { ...request, actor: vouched(request.actor) } : request;
    return narrowed[method](checked as never, take as TakePage);
  });
}

function parsed(method: KnowledgeMethod, { input }: CallRule<Request>, given: unknown): Request {
  const result = input.safeParse(given);
  if (result.success) return result.data;
  throw new WaysignError("bad_input", {
    message: `The field ${result.error.issues[0]?.path.join(".")} of the call ${method} is not valid.`,
    next: "Nothing changed. These calls are for waysign's own clients, and programs use /api.",
  });
}
