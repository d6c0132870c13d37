/** Every outcome of classifying a command, with the sentence that `waysign explain` shows for it. */
export const VERDICTS = {
  assumed: { failed: true, reason: "No exit code was given, so the output is taken for a failure." },
  failed: { failed: true, reason: "The command ended with an exit code that means failure." },
  masked: { failed: true, reason: "The exit code hides how the work ended, and the output shows an error." },
  unproven: {
    failed: false,
    reason: "The exit code hides how the work ended, but the output shows no error.",
  },
  succeeded: { failed: false, reason: "The command ended with exit code 0." },
  interrupted: { failed: false, reason: "The command was interrupted, or its reader had seen enough." },
  answered: {
    failed: false,
    reason: 'The exit code is the answer "no" of a program that asks, such as grep.',
  },
} as const;

export type CommandVerdict = keyof typeof VERDICTS;
