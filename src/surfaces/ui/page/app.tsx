import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Route, Router, useLocation } from "preact-iso/router";
import { useLive } from "./data/live.tsx";
import { Empty, View } from "./parts/layout.tsx";
import { ErrorNotice } from "./parts/request-state.tsx";
import { Sidebar } from "./sidebar.tsx";
import { Audit } from "./views/audit.tsx";
import { Board } from "./views/board/board.tsx";
import { Brief } from "./views/brief.tsx";
import { Failure } from "./views/failures/failure.tsx";
import { Failures } from "./views/failures/failures.tsx";
import { Document } from "./views/library/document.tsx";
import { Library } from "./views/library/library.tsx";
import { Pitfall } from "./views/library/pitfall.tsx";
import { Mail } from "./views/mail/mail.tsx";
import { Matcher } from "./views/matcher/matcher.tsx";
import { Card } from "./views/playbooks/card.tsx";
import { Playbooks } from "./views/playbooks/playbooks.tsx";
import { Review } from "./views/review/review.tsx";
import { Search } from "./views/search.tsx";
import { Settings } from "./views/settings/settings.tsx";
import { Statistics } from "./views/statistics.tsx";
import { Task } from "./views/tasks/task.tsx";
import { Timeline } from "./views/timeline.tsx";
import { Worktrees } from "./views/worktrees.tsx";

export function App(): JSX.Element {
  const { path } = useLocation();
  const { streamError } = useLive();
  const main = useRef<HTMLElement>(null);
  const firstPath = useRef<string | undefined>(path);
  // After navigation, move the focus to the new view, so that the keyboard continues there as after a page
  // load.
  useEffect(() => {
    if (path === firstPath.current) return;
    firstPath.current = undefined;
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <>
      <a class="skip" href="#view">
        Skip to the view
      </a>
      <Sidebar />
      <main id="view" ref={main} tabIndex={-1}>
        {streamError?.code === "page_away" && <ErrorNotice error={streamError} />}
        {streamError?.code === "unauthorized" ? (
          <View title="Locked">
            <ErrorNotice error={streamError} />
          </View>
        ) : (
          <Views />
        )}
      </main>
    </>
  );
}

function Views(): JSX.Element {
  if (!isDecodable(useLocation().path)) return <NotFound />;
  return (
    <Router>
      <Route path="/" component={Board} />
      <Route path="/tasks/:id" component={Task} />
      <Route path="/mail" component={Mail} />
      <Route path="/worktrees" component={Worktrees} />
      <Route path="/timeline" component={Timeline} />
      <Route path="/brief" component={Brief} />
      <Route path="/search" component={Search} />
      <Route path="/failures" component={Failures} />
      <Route path="/failures/:id" component={Failure} />
      <Route path="/matcher" component={Matcher} />
      <Route path="/review" component={Review} />
      <Route path="/library" component={Library} />
      <Route path="/library/pitfalls/:id" component={Pitfall} />
      <Route path="/library/:id" component={Document} />
      <Route path="/playbooks" component={Playbooks} />
      <Route path="/playbooks/:id" component={Card} />
      <Route path="/statistics" component={Statistics} />
      <Route path="/audit" component={Audit} />
      <Route path="/settings" component={Settings} />
      <Route default component={NotFound} />
    </Router>
  );
}

/** The router throws on a path such as `/tasks/100%`. */
function isDecodable(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}

function NotFound(): JSX.Element {
  return (
    <View title="No such view">
      <Empty title="Nothing is at this address.">
        Go to <a href="/">the board</a>.
      </Empty>
    </View>
  );
}
