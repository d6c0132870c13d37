import { render } from "preact";
import { LocationProvider } from "preact-iso/router";
import { App } from "./app.tsx";
import { takeKeyFromAddress } from "./data/key.ts";
import { LiveBoard } from "./data/live.tsx";
import { ignoreSecondClicks, keepFocusNearby } from "./input.ts";
import { Dialogs } from "./parts/forms.tsx";
import { Toasts } from "./parts/toasts.tsx";

takeKeyFromAddress();
ignoreSecondClicks();
keepFocusNearby();
render(
  <LocationProvider>
    <Toasts>
      <LiveBoard>
        <Dialogs>
          <App />
        </Dialogs>
      </LiveBoard>
    </Toasts>
  </LocationProvider>,
  document.body,
);
