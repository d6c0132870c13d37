import { closeSync, openSync, readFileSync, readSync } from "node:fs";

/** Memory costs only when it is first touched, and then more than the reading does. So all files share this. */
const SHARED = Buffer.alloc(1024 * 1024);

/** The bytes last only until the next call. */
export function readBriefly(path: string): Buffer {
  const descriptor = openSync(path, "r");
  try {
    for (let filled = 0; filled < SHARED.length; ) {
      const bytes = readSync(descriptor, SHARED, filled, SHARED.length - filled, filled);
      if (bytes === 0) return SHARED.subarray(0, filled);
      filled += bytes;
    }
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
