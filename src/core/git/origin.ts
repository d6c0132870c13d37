/** `git@host:team/shop.git`, which has no scheme. A single letter before the colon is a Windows drive. */
const SCP_ADDRESS = /^(?:[^@/]+@)?([^:/\\]{2,}):(?!\/\/)(.+)$/;
const URL_ADDRESS = /^(?!file:)[a-z][a-z+]*:\/\/(?:.*@)?([^:/@]+)(?::\d*)?\/([^?#]+)/i;

/**
 * One name for every spelling of a remote: `host/team/shop`, without scheme, login or port.
 * Undefined for a local path, since a folder never names a project.
 */
export function normaliseOrigin(address: string): string | undefined {
  const [, host, path] = URL_ADDRESS.exec(address.trim()) ?? SCP_ADDRESS.exec(address.trim()) ?? [];
  if (!host || !path) return undefined;
  const segments = path.split("/").filter(Boolean);
  return [host, ...segments]
    .join("/")
    .replace(/\.git$/i, "")
    .toLowerCase();
}
