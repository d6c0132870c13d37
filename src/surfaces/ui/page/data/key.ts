// The key that the page sends with each request. It is kept in `localStorage`, which other ports cannot read
// and which all tabs of this port share.

const STORED_AS = "waysign-key";

/** The fallback for a browser that blocks storage. The key then lasts only until a reload. */
let unstored = "";

/**
 * Moves the key from the address into storage. It is valid, because the server strips any other key first.
 */
export function takeKeyFromAddress(): void {
  const address = new URL(location.href);
  const key = address.searchParams.get("key");
  if (key === null) return;
  try {
    localStorage.setItem(STORED_AS, key);
  } catch {
    unstored = key;
  }
  address.searchParams.delete("key");
  history.replaceState(null, "", address);
}

export const keyHeader = () => ({ authorization: `Bearer ${unstored || storedKey()}` });

function storedKey(): string {
  try {
    return localStorage.getItem(STORED_AS) ?? "";
  } catch {
    return "";
  }
}
