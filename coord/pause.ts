/** Blocks the thread without using the CPU, for code that has no event loop to wait on. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
