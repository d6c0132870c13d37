// How a document names another. The page loads this file, so it imports nothing.

/** An id that waysign has made. A link may also lead to an id that somebody has chosen. */
export const DOCUMENT_ID = /\b(?:card|topic)-[0-9a-f]{10}\b/g;
/** In a link's words, this parts a card's title from the heading of one of its sections. */
export const SECTION_MARK = " › ";
