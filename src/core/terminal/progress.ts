/** Called with what long work is doing now. Each message replaces the last. */
export type Progress = (message: string) => void;

const BAR_CHARS = 20;

export function progressBar(done: number, total: number): string {
  const share = Math.min(1, done / Math.max(1, total));
  return `[${"#".repeat(Math.floor(share * BAR_CHARS)).padEnd(BAR_CHARS, "-")}] ${Math.floor(share * 100)}%`;
}
