// Recognises a connection that a sandbox or a file's permissions have denied. The knowledge base itself may
// be fine then, so the user needs different advice.
import { messageOf, WaysignError } from "../core/errors.ts";
import { errorCode } from "../core/files/files.ts";

export function isConnectionDenied(error: unknown): boolean {
  // When a host name has several addresses, Node reports one error for each.
  if (error instanceof AggregateError) return error.errors.some(isConnectionDenied);
  const { syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall === "connect" && ["EPERM", "EACCES"].includes(errorCode(error));
}

export function connectionDenied(target: string, cause: unknown): WaysignError {
  return new WaysignError("knowledge_unavailable", {
    message: `This process is not allowed to connect to ${target} (${messageOf(cause) || errorCode(cause)}).`,
    next:
      "In a sandbox, run this outside it, or ask your user to allow the connection. Otherwise check which " +
      "user you run as. The board and known fixes still work, and new events wait on the board.",
    cause,
  });
}
