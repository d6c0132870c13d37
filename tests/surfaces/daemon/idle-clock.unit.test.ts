import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { IdleClock } from "../../../src/surfaces/daemon/idle-clock.ts";

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["performance", "setTimeout"] });
});
afterEach(() => vi.useRealTimers());

const lasting = (ms) => () => new Promise((done) => setTimeout(done, ms));

test("idle time counts from the end of the last of several jobs", async () => {
  const clock = new IdleClock();
  const jobs = [clock.pausedFor(lasting(2000)), clock.pausedFor(lasting(5000))];
  await vi.advanceTimersByTimeAsync(4000);
  expect(clock.idleMs).toBe(0);
  await vi.advanceTimersByTimeAsync(1300);
  await Promise.all(jobs);
  expect(clock.idleMs).toBe(300);
});

test("a job that fails does not keep the clock stopped", async () => {
  const clock = new IdleClock();
  await expect(clock.pausedFor(() => Promise.reject(new Error("refused")))).rejects.toThrow("refused");
  vi.advanceTimersByTime(700);
  expect(clock.idleMs).toBe(700);
});
