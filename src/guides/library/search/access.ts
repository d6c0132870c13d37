// What a search needs in order to reach the library, and the check for edits that precedes every search.
import { isNewerBuild, thisBuild } from "../../../core/package.ts";
import type { Progress } from "../../../core/terminal/progress.ts";
import { explainFault } from "../../../core/workspace/faults.ts";
import { knowledgeLocationOf } from "../../../core/workspace/knowledge-location.ts";
import { runningDaemon } from "../../../knowledge/daemon/control.ts";
import { daemonPaths } from "../../../knowledge/daemon/paths.ts";
import type { LibraryIndex } from "../../../knowledge/knowledge.ts";
import { catalogueBytes } from "../catalogue.ts";
import { refreshIndexes } from "../indexing/refresh.ts";
import type { IndexConnection } from "../indexing/send.ts";
import type { Library } from "../library.ts";
import { LIBRARY } from "../limits.ts";

/** One caller's access to a library. For a caller over HTTP, the library is the service's own. */
export interface LibraryAccess {
  library: Library;
  /** The knowledge base with the rights of the library's owner. It is used for indexing. */
  connection: IndexConnection;
  /** The knowledge base with the caller's rights. It is used for searching. */
  index: LibraryIndex;
  isRemote: boolean;
  progress?: Progress;
}

/**
 * Indexes recent edits before a search or a read, so that a file is found as soon as it is saved. Errors
 * become warnings, because an index that is behind can still answer. A remote caller gets no warnings.
 */
export async function indexRecentEdits({
  library,
  connection,
  isRemote,
  progress,
}: LibraryAccess): Promise<string[]> {
  try {
    if (isLeftToDaemon(library)) return [];
    const { warnings } = await refreshIndexes(library, connection, {
      waitMs: LIBRARY.lockWaitMs.search,
      progress,
    });
    return isRemote ? [] : warnings;
  } catch (error) {
    return isRemote ? [] : [`The library's latest edits may be missing. ${explainFault(error).message}`];
  }
}

function isLeftToDaemon(library: Library): boolean {
  const { workspace, folder } = library;
  if (!library.hasDocuments || catalogueBytes(library.state()) <= LIBRARY.checkedCatalogueBytes) return false;
  const daemon = runningDaemon(daemonPaths(workspace, knowledgeLocationOf(workspace)));
  // A daemon of an older build does not count, because it may index documents differently or in another
  // place.
  return daemon?.follows === folder && !isNewerBuild(thisBuild(), daemon);
}
