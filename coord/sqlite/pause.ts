/** Sleeps synchronously, for code that cannot await. It blocks the thread without using the CPU. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
