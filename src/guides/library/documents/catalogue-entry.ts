import type { DocumentKind } from "../../../knowledge/library/types.ts";
import type { LibraryCardField } from "./card.ts";
import type { DocumentIdentity } from "./identity.ts";

/** What the catalogue records about one document. The field names are stored in catalogue.json. */
export interface CatalogueEntry extends DocumentIdentity {
  kind: DocumentKind;
  path: string;
  source: string;
  category?: string;
  claimLevel?: string;
  tags: string[];
  revision: string;
  /**
   * A hash of everything that an index holds of the document. The document is indexed again when it changes.
   */
  hash: string;
  /** The required sections of a card that nobody has written yet. */
  missing: LibraryCardField[];
  isOutdated: boolean;
  sourceTextHash?: string;
  /** The ids of the cards that a topic quotes. */
  quotes?: string[];
  /**
   * For a trace, the key of the knowledge base of the project in which it was captured. A shared trace is
   * sent to no other.
   */
  onlyFor?: string;
}
