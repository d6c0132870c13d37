// Reads the providers from the settings. A provider is a model behind an OpenAI-compatible API, in one of
// four roles. All are optional, and without them the library calls no model.
import { SECRET_MASK } from "../../../core/redaction/masks.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";

const PROVIDER_ROLES = ["embeddings", "judge", "writer", "answer"] as const;

export type ProviderRole = (typeof PROVIDER_ROLES)[number];

export interface Provider {
  role: ProviderRole;
  model: string;
  /**
   * Undefined if a model is set but no URL. There is no default, so that text is never sent to an address
   * that the user did not choose.
   */
  url: string | undefined;
  key: string | undefined;
  /** The deadline for one call, including its retries. */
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
    // A separate URL for embeddings has its own key, so that no key is sent to a server that it was not meant
    // for.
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
