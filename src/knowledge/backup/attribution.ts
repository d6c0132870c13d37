import type { Sender } from "../model/access.ts";

/**
 * Decides which token a restored record is attributed to. Only an admin is trusted to say that another token
 * wrote it. Whatever any other token imports is attributed to that token.
 */
export function attributeTo<Record extends { token?: string }>(record: Record, sender: Sender): Record {
  return sender.isRestricted ? { ...record, token: sender.token } : record;
}
