/** Returns the code of a SQLite or file system error, such as "SQLITE_BUSY" or "ENOSPC", or else "". */
export function errorCode(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}
