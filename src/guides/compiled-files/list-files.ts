// Lists the files in a folder of pitfalls or playbooks.
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";

export interface ListFilesOptions {
  /** How many levels of folders are listed. 1 means only the folder itself. */
  depth: number;
  /** Takes a file's name, without its folder. */
  includes(name: string): boolean;
  /** Called with a folder's relative path ("" for the top one) just before that folder is read. */
  beforeListing?(subfolder: string): void;
  /** Called for a folder that cannot be read. The other folders are still listed. */
  onError?(subfolder: string, error: unknown): void;
}

/**
 * Returns sorted paths, relative to the folder and with forward slashes. Hidden files are skipped. So are
 * symbolic links, because a cloned repository can contain links to anywhere on the machine.
 */
export function listFiles(folder: string, options: ListFilesOptions): string[] {
  function filesBelow(subfolder: string, depth: number): string[] {
    options.beforeListing?.(subfolder);
    return entriesOf(subfolder).flatMap((entry) => {
      const path = subfolder ? `${subfolder}/${entry.name}` : entry.name;
      if (entry.isDirectory()) return depth < options.depth ? filesBelow(path, depth + 1) : [];
      return entry.isFile() && options.includes(entry.name) ? path : [];
    });
  }
  function entriesOf(subfolder: string): Dirent[] {
    try {
      const entries = readdirSync(join(folder, subfolder), { withFileTypes: true });
      return entries.filter(({ name }) => !name.startsWith("."));
    } catch (error) {
      options.onError?.(subfolder, error);
      return [];
    }
  }
  return filesBelow("", 1).sort();
}
