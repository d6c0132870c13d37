import type { Progress } from "../../../core/terminal/progress.ts";

export interface ReadOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  progress?: Progress;
  /** True for the library's own folders, whose pages are no sources. */
  skipsFolder(realPath: string): boolean;
}
