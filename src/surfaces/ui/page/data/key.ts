// The page's key. It is kept in `localStorage`, which belongs to this port alone and is shared by its tabs.

const STORED_AS = "waysign-key";

/** For a browser that lets no page store anything. It lasts until a reload. */
let unstored = "";

/** The server has checked it: it redirects an address with any other key. */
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
