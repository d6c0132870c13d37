import { customAlphabet } from "nanoid";

/** About 103 random bits, safe in a file name and a command line. */
export const randomId: () => string = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 20);
