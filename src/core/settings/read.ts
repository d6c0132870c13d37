import { readFileSync, statSync } from "node:fs";
import { messageOf, WaysignError } from "../errors.ts";
import { decode } from "../text/decode.ts";
import { CONFIG_BYTES_MAX } from "./limits.ts";

export function readSettingsFile(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > CONFIG_BYTES_MAX) throw new Error(`it is larger than ${CONFIG_BYTES_MAX} bytes`);
    // The parser knows no line that ends in CR alone, and would take the file for one comment.
    return decode(readFileSync(path)).replace(/\r(?!\n)/g, "\n");
  } catch (cause) {
    throw new WaysignError("bad_config", {
      message: `Cannot read the settings in ${path}: ${messageOf(cause)}.`,
      next: "Make it a readable text file, or move it aside.",
      cause,
    });
  }
}
