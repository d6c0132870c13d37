import type { Message } from "../../../coord/mail.ts";
import { isoTime } from "../../core/time/duration.ts";

export function messageView({ id, from, to, text, isFromPerson, atMs, readAtMs }: Message) {
  return {
    id,
    from,
    from_person: isFromPerson === 1,
    to,
    text,
    at: isoTime(atMs),
    read_at: readAtMs === null ? null : isoTime(readAtMs),
  };
}
