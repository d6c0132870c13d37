import { WaysignError } from "../../core/errors.ts";
import type { Redact } from "../../core/redaction/redact.ts";
import { matchesProject } from "../../core/text/project-patterns.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { type Access, requireAccess, type Sender, type Token } from "../model/access.ts";
import { redactedAgain } from "./redact-again.ts";

/** The two calls, made with full rights, by which a token's project patterns are matched to projects. */
interface ProjectDirectory {
  projectNames(request: { projectId: string }): Promise<string[]>;
  findProject(request: { name: string }): Promise<{ id: string } | null>;
}

/** What one token of the service may touch: its access level, its projects and its library namespaces. */
export class TokenScope {
  readonly #directory: ProjectDirectory;
  readonly #token: Token;
  readonly #redact: Redact;
  readonly #namesByProjectId = new Map<string, Promise<string[]>>();

  constructor(directory: ProjectDirectory, token: Token, redact: Redact) {
    this.#directory = directory;
    this.#token = token;
    this.#redact = redact;
  }

  get name(): string {
    return this.#token.name;
  }

  get access(): Access {
    return this.#token.access;
  }

  /** Whether the token is for some projects only. */
  get isLimited(): boolean {
    return this.#token.projects.length > 0;
  }

  get isAdminOfAll(): boolean {
    return this.access === "admin" && !this.isLimited;
  }

  /** The library namespaces that the token may use, or undefined if it may use all. */
  get namespaces(): string[] | undefined {
    return namespacesOf(this.#token);
  }

  /**
   * Applies the service's own redaction rules to every text in something that the token's holder has sent.
   */
  redact<Value>(value: Value): Value {
    return redactedAgain(value, this.#redact);
  }

  /** Adds the token's name and rights to what a client says of itself, overriding any that it claims. */
  authenticate<Who extends Sender>(who: Who): Who {
    return {
      ...this.redact(who),
      token: this.#token.name,
      isRestricted: this.access !== "admin",
      isLimited: this.isLimited,
    };
  }

  /** A project may have several names, and the token covers it if its patterns match any of them. */
  async coversProject(projectId: string): Promise<boolean> {
    if (projectId === GLOBAL_SCOPE) return this.isAdminOfAll;
    if (!this.isLimited) return true;
    const names = this.#namesByProjectId.get(projectId) ?? this.#directory.projectNames({ projectId });
    this.#namesByProjectId.set(projectId, names);
    return (await names).some((name) => this.#matches(name));
  }

  coversNamespace(namespace: string): boolean {
    return this.namespaces?.includes(namespace) ?? true;
  }

  async requireProjects(projectIds: readonly string[] | "all"): Promise<void> {
    if (projectIds === "all") return this.#requireUnlimited();
    for (const id of projectIds) if (!(await this.coversProject(id))) throw this.#otherProject();
  }

  /** Checks a project by name, because a board may join a project that does not exist yet. */
  async requireProjectName(name: string): Promise<void> {
    if (!this.isLimited || this.#matches(name)) return;
    const project = await this.#directory.findProject({ name });
    if (!project || !(await this.coversProject(project.id))) throw this.#otherProject();
  }

  requireNamespace(namespace: string): void {
    requireNamespace(this.#token, namespace);
  }

  requireAdminOfAll(): void {
    requireAccess(this.access, "admin");
    this.#requireUnlimited();
  }

  #requireUnlimited(): void {
    if (this.isLimited) throw outOfScope("This concerns every project, and this token is limited to some.");
  }

  #matches(name: string): boolean {
    return this.#token.projects.some((pattern) => matchesProject(pattern, name));
  }

  #otherProject(): WaysignError {
    return outOfScope(`This token is for ${this.#token.projects.join(", ") || "projects"} only.`);
  }
}

/**
 * A library spans projects, so a token that is limited to some projects gets only the namespaces that it
 * names.
 */
function namespacesOf({ namespaces, projects }: Token): string[] | undefined {
  return namespaces.length > 0 || projects.length > 0 ? namespaces : undefined;
}

export function requireNamespace(token: Token, namespace: string): void {
  const within = namespacesOf(token);
  if (within && !within.includes(namespace))
    throw outOfScope(`This token is for ${within.join(", ") || "no namespace"} of the library only.`);
}

export function outOfScope(message: string): WaysignError {
  return new WaysignError("forbidden", { message, next: "Nothing changed. Ask whoever runs the service." });
}
