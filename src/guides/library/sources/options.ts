import type { Progress } from "../../../core/terminal/progress.ts";

export interface ReadSourceOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  progress?: Progress;
  /** Returns true for the library's own folders, so that its documents are not added as sources. */
  skipsFolder(realPath: string): boolean;
}
