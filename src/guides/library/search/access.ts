import { isNewerBuild, thisBuild } from "../../../core/package.ts";
import type { Progress } from "../../../core/terminal/progress.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import { knowledgeLocationOf } from "../../../core/workspace/knowledge-location.ts";
import { runningDaemon } from "../../../knowledge/daemon/control.ts";
import { daemonPaths } from "../../../knowledge/daemon/paths.ts";
import type { LibraryIndex } from "../../../knowledge/library/library-index.ts";
import { catalogueBytes } from "../catalogue.ts";
import { refresh } from "../indexing/refresh.ts";
import type { IndexConnection } from "../indexing/send.ts";
import type { Library } from "../library.ts";
import { LIBRARY } from "../limits.ts";

/** How one caller reaches a library. Over HTTP the library is the service's own. */
export interface LibraryAccess {
  library: Library;
  /** With the rights of the library's owner. */
  connection: IndexConnection;
  /** With the caller's. */
  index: LibraryIndex;
  isRemote: boolean;
  progress?: Progress;
}

/** Before a read, so that a file counts once it is saved. Returns warnings: an index that is behind still answers. */
export async function catchUp({ library, connection, isRemote, progress }: LibraryAccess): Promise<string[]> {
  try {
    if (isLeftToDaemon(library)) return [];
    const { warnings } = await refresh(library, connection, { waitMs: LIBRARY.lockWaitMs.search, progress });
    return isRemote ? [] : warnings;
  } catch (error) {
    return isRemote ? [] : [`The library's latest edits may be missing. ${explainFault(error).message}`];
  }
}

function isLeftToDaemon(library: Library): boolean {
  const { workspace, folder, hasPages } = library;
  if (!hasPages || catalogueBytes(library.memo()) <= LIBRARY.checkedCatalogueBytes) return false;
  const daemon = runningDaemon(daemonPaths(workspace, knowledgeLocationOf(workspace)));
  // An older one may index the pages differently, or in another place.
  return daemon?.follows === folder && !isNewerBuild(thisBuild(), daemon);
}
