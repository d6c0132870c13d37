/**
 * Thrown for an event that would fail the same way however often it was sent. A push refuses that event for
 * good.
 */
export class UnacceptableEvent extends Error {}
