/** Hears what long work is doing now. Each message replaces the last. */
export type Progress = (message: string) => void;
