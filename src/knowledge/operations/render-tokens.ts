import type { ResultOf } from "../../core/operations/operation.ts";
import { sections, table, wrap } from "../../core/terminal/layout.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { tokenCreate, tokenList } from "./tokens.ts";

export function renderNewToken({ token, name, access, projects }: ResultOf<typeof tokenCreate>): string {
  const reach = projects.join(", ") || "every project";
  return sections(
    token,
    wrap(
      `This is the token ${name}, with ${access} access to ${reach}. It is not shown again. Its user sets WAYSIGN_SERVICE_TOKEN to it.`,
    ),
  );
}

export function renderTokens({ tokens }: ResultOf<typeof tokenList>): string {
  if (tokens.length === 0) return "There are no tokens. `waysign token create NAME` makes one.";
  return table(
    [
      { title: "NAME", shrinks: true },
      { title: "ACCESS" },
      { title: "MADE" },
      { title: "PROJECTS", shrinks: true },
      { title: "NAMESPACES", shrinks: true },
    ],
    tokens.map(({ name, access, projects, namespaces, created_at, revoked_at }) => [
      name,
      revoked_at ? { text: "revoked", colour: "dim" } : access,
      formatAge(created_at),
      projects.join(", ") || "all",
      namespaces.join(", ") || "all",
    ]),
  );
}
