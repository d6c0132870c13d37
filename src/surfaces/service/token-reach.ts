import { WaysignError } from "../../core/errors.ts";
import { matchesProject } from "../../core/text/project-patterns.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { requireAccess } from "../../knowledge/team/access.ts";
import type { Token } from "../../knowledge/upkeep.ts";

/** The projects that a token may touch. A project counts under any of its names. */
export class TokenReach {
  readonly #knowledge: Knowledge;
  readonly #token: Token;
  readonly #names = new Map<string, Promise<string[]>>();

  constructor(knowledge: Knowledge, token: Token) {
    this.#knowledge = knowledge;
    this.#token = token;
  }

  get isLimited(): boolean {
    return this.#token.projects.length > 0;
  }

  get isAdminOfAll(): boolean {
    return this.#token.access === "admin" && !this.isLimited;
  }

  async includes(projectId: string): Promise<boolean> {
    if (projectId === GLOBAL_SCOPE) return this.isAdminOfAll;
    if (!this.isLimited) return true;
    const names = this.#names.get(projectId) ?? this.#knowledge.projectNames({ projectId });
    this.#names.set(projectId, names);
    return (await names).some((name) => this.#matches(name));
  }

  async require(projectIds: readonly (string | undefined)[] | "all"): Promise<void> {
    if (projectIds === "all") return this.#requireUnlimited();
    for (const id of projectIds)
      if (id !== undefined && !(await this.includes(id))) throw this.#otherProject();
  }

  /** For a project that need not exist yet. */
  async requireName(name: string): Promise<void> {
    if (!this.isLimited || this.#matches(name)) return;
    const project = await this.#knowledge.findProject({ name });
    if (!project || !(await this.includes(project.id))) throw this.#otherProject();
  }

  requireAdminOfAll(): void {
    requireAccess(this.#token.access, "admin");
    this.#requireUnlimited();
  }

  #requireUnlimited(): void {
    if (this.isLimited) throw outOfReach("This concerns every project, and this token is limited to some.");
  }

  #matches(name: string): boolean {
    return this.#token.projects.some((pattern) => matchesProject(pattern, name));
  }

  #otherProject(): WaysignError {
    return outOfReach(`This token is for ${this.#token.projects.join(", ") || "projects"} only.`);
  }
}

export function outOfReach(message: string): WaysignError {
  return new WaysignError("forbidden", { message, next: "Nothing changed. Ask whoever runs the service." });
}
