import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { SECOND } from "../../../../core/time/duration.ts";
import { ToastContext } from "../data/toast.ts";
import { TextWithCode } from "./text.tsx";

const SHOWN_MS = 8 * SECOND;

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
            <TextWithCode text={text} />
          </p>
        )}
      </div>
    </ToastContext.Provider>
  );
}
