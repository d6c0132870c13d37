import { readdirSync, readFileSync } from "node:fs";

const folderOf = (host) => `tests/hooks/${host}/fixtures`;

/** A payload as the real host sent it. */
export const captured = (host, name) => JSON.parse(readFileSync(`${folderOf(host)}/${name}.json`, "utf8"));

export const capturedNames = (host) => readdirSync(folderOf(host)).map((file) => file.replace(/\.json$/, ""));
