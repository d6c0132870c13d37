import { addressOf, knowledgeLocationOf } from "../../../core/workspace/knowledge-location.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import type { LibraryAccess } from "./access.ts";

/**
 * Opens the library for an operation. A local caller gets their own library, and a caller over HTTP gets the
 * service's.
 */
export async function openLibraryAccess(context: KnowledgeContext): Promise<LibraryAccess> {
  const { Library } = await import("../library.ts");
  const { service, workspace, report } = context;
  const index = await context.knowledge();
  if (!service) {
    const connection = await context.connection();
    return { library: new Library(workspace), connection, index, isRemote: false, progress: report.progress };
  }
  const address = addressOf(service.workspace, knowledgeLocationOf(service.workspace));
  const connection = { knowledge: service.knowledge, address };
  return { library: new Library(service.workspace), connection, index, isRemote: true };
}
