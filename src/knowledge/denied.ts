// A sandbox, or a file's permissions, may keep this process from a knowledge base that is in good order.
import { messageOf, WaysignError } from "../core/errors.ts";
import { errorCode } from "../core/files/files.ts";

export function isConnectionDenied(error: unknown): boolean {
  // A name with several addresses fails with an error for each.
  if (error instanceof AggregateError) return error.errors.some(isConnectionDenied);
  const { syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall === "connect" && ["EPERM", "EACCES"].includes(errorCode(error));
}

export function connectionDenied(target: string, cause: unknown): WaysignError {
  return new WaysignError("knowledge_unavailable", {
    message: `This process is not allowed to connect to ${target} (${messageOf(cause) || errorCode(cause)}).`,
    next:
      "In a sandbox, run this outside it, or ask your user to allow the connection. Otherwise check which " +
      "user you run as. The board and known fixes still work, and events wait there.",
    cause,
  });
}
