// How any view shows a toast. `Toasts` in parts/toasts.tsx provides the context and draws the message.
import { createContext } from "preact";
import { useContext } from "preact/hooks";

export const ToastContext = createContext<(text: string) => void>(() => {});

/** Returns a function that shows a short confirmation. An empty text hides the current one. */
export const useToast = (): ((text: string) => void) => useContext(ToastContext);
