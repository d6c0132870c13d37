import type { Sender } from "../upkeep.ts";

/** Only an admin is believed about which token wrote a record. What any other token brings is its own. */
export function attributeTo<Record extends { token?: string }>(record: Record, sender: Sender): Record {
  return sender.isRestricted ? { ...record, token: sender.token } : record;
}
