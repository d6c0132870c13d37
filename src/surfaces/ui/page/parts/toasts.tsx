import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { SECOND } from "../../../../core/time/duration.ts";
import { Sentence } from "./text.tsx";

const SHOWN_MS = 8 * SECOND;

const ToastContext = createContext<(text: string) => void>(() => {});

/** Tells the person that something was done. */
export const useToast = (): ((text: string) => void) => useContext(ToastContext);

export function Toasts({ children }: { children: ComponentChildren }): JSX.Element {
  const [text, setText] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setText(""), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <ToastContext.Provider value={setText}>
      {children}
      <div class="toast" role="status">
        {text && (
          <p>
            <Sentence text={text} />
          </p>
        )}
      </div>
    </ToastContext.Provider>
  );
}
