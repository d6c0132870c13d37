// The models that the user has named, behind an OpenAI-compatible API. Without any, nothing is called.
import { SECRET_MASK } from "../../../core/redaction/masks.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";

const PROVIDER_ROLES = ["embeddings", "judge", "writer", "answer"] as const;

export type ProviderRole = (typeof PROVIDER_ROLES)[number];

export interface Provider {
  role: ProviderRole;
  model: string;
  /** Undefined where a model is named without one. There is no default, since text would leave for it. */
  url: string | undefined;
  key: string | undefined;
  /** For one call, with its retries. */
  deadlineMs: number;
  redact(text: string): string;
}

export type Providers = Partial<Record<ProviderRole, Provider>>;

const MODEL_SETTINGS = {
  embeddings: "providers.embedding_model",
  judge: "providers.judge_model",
  writer: "providers.writer_model",
  answer: "providers.answer_model",
} as const;

export const modelSetting = (role: ProviderRole): string => MODEL_SETTINGS[role];

export function providersOf({ config: { settings, secrets }, caller, redact }: Workspace): Providers {
  const providers: Providers = {};
  for (const role of PROVIDER_ROLES) {
    const model = settings[MODEL_SETTINGS[role]];
    if (!model || !settings["providers.enabled"]) continue;
    // A key goes only to the address that it is for.
    const ownUrl = role === "embeddings" ? settings["providers.embedding_url"] : undefined;
    const variable = ownUrl ? "WAYSIGN_EMBEDDING_KEY" : "WAYSIGN_PROVIDER_KEY";
    const key = (caller.env[variable] || secrets[variable])?.trim();
    const url = ownUrl ?? settings["providers.url"];
    const withoutKey = (text: string): string => redact(key ? text.replaceAll(key, SECRET_MASK) : text);
    providers[role] = {
      role,
      model,
      url,
      key,
      deadlineMs: settings["providers.deadline"],
      redact: withoutKey,
    };
  }
  return providers;
}
