// What each setting is for, as docs/settings.md and the page show it. It is apart from settings.ts, which
// every hook loads.
import type { SettingKey } from "./settings.ts";

export const MEANINGS: Record<SettingKey, string> = {
  project: "The project's name, in place of its origin's address",
  "database.url": "A PostgreSQL server, in place of the embedded one",
  "service.url": "A team's waysign service, in place of a database",
  "service.ca_file": "The certificate of the service's private authority",
  knowledge_bases:
    "Which project uses which knowledge base, before `database.url` and `service.url`. `team join` adds to it",
  machine: "This machine's name as teammates see it, in place of its hostname",
  "board.stale_after":
    "Silence after which an agent is stale, and a board that shares its tasks loses its claims",
  "conflicts.base":
    "The branch that a worktree is to be merged into, in place of the one that it was cut from",
  "tasks.folder": "Where task files go",
  "tasks.offer_next": "Whether an agent that has finished its task is offered the next ready one",
  "tasks.shared":
    "Whether a project with a team's server or service has one list of tasks for all of its clones",
  "pitfalls.folder": "Where the project's pitfalls are",
  "pitfalls.personal_folder": "Where your own pitfalls are, if not in the data folder",
  "pitfalls.half_life": "The age at which a hit counts half",
  "pitfalls.verify_after": "When a pitfall should be verified again",
  "pitfalls.archive_after": "Quiet time after which a pitfall is proposed for the archive",
  "pitfalls.promote_hits": "Hits after which a pitfall is proposed as a rule",
  "pitfalls.gap_hits": "Hits after which `consolidate` asks for a pitfall about a failure",
  "rules.budget": "How many rules there may be",
  "playbooks.folder": "Where the project's playbooks are",
  "playbooks.packages": "How packages of approved cases are used",
  "cases.grace": "How long after your approval a case starts to count",
  "library.folder": "Where the library is, if not in the data folder",
  "library.namespace": "Where cards go, and what is searched beside `default`",
  "library.conversations": "Whether conversations are captured",
  "library.counts": "Whether searches count what is returned, judged and used",
  "providers.enabled": "Whether any provider is called",
  "providers.url": "A model provider's address",
  "providers.embedding_url": "Another address for embeddings, with the key `WAYSIGN_EMBEDDING_KEY`",
  "providers.embedding_model": "The model that finds sections by meaning",
  "providers.judge_model": "The model that judges whether a section is relevant",
  "providers.writer_model": "The model that writes cards",
  "providers.answer_model": "The model that answers `ask`",
  "providers.min_similarity": "The cosine similarity below which a section is not found by meaning",
  "providers.search_deadline": "How long a provider may take during a search, retries included",
  "providers.deadline": "How long a provider may take at other times, retries included",
  "redact.patterns": "Regular expressions whose matches are hidden too",
  "capture.failures": "Whether hooks and `run` record failures, look for fixes and learn",
  "capture.ignore_commands":
    "Commands that are neither shown nor recorded, by their first words, such as `terraform` or `npm run deploy*`",
  "capture.ignore_paths":
    "Paths as in `.gitignore`, without negation. Edits of them, and commands run in them, are passed over",
  "notices.greeting": "Whether an agent is greeted at its start",
  "notices.brief": "Whether its greeting has the brief, with the fixes for what agents keep hitting",
  "notices.fixes": "Whether an agent is told of a known fix unasked",
  "notices.new_failures": "Whether hooks also show a notice for a failure without a fix, as `run` does",
  "notices.mail": "Whether an agent is handed its mail unasked",
  "notices.tasks":
    "Whether an agent is pointed to a task that its prompt matches, and reminded of an open claim",
  "notices.wake": "Whether mail and assigned tasks start a turn in an idle session",
  "notify.desktop": "Whether the desktop notifies you when an agent needs you",
  "notify.command": "A command that notifies you instead. It gets a title and a body as two more arguments",
  "learning.diffs":
    "Whether the diffs of observed fixes go to the knowledge base. Otherwise only hashes of their lines go",
  "learning.approved_only": "Whether only fixes that a person has approved are offered",
  "reservations.on_edit":
    "For an edit of another agent's reserved file: `warn` denies it once, `block` always, `off` never",
  "hooks.deadline": "How long hooks and `run` wait for a locked board",
  "hooks.search_deadline": "How long hooks and `run` spend on reading changed pitfall files",
  "hooks.resident":
    "Whether `init` has hooks answered by a process that is already there, where the host allows",
  "ci.deadline": "How long `run` waits in CI to fetch fixes, and again to send its failures",
  "daemon.idle_after": "Idle time after which the daemon ends",
};
