import * as z from "zod/mini";
import { allAgents } from "../../../coord/agents/agent.ts";
import { postsBy } from "../../../coord/agents/posts.ts";
import { outboxCounts } from "../../../coord/outbox.ts";
import { openTasks, taskLabel } from "../../../coord/tasks/task.ts";
import { isoTime } from "../../base/duration.ts";
import { projectName } from "../../workspace/project.ts";
import { defineOperation } from "../operation.ts";
import { agentView, postView, taskView } from "./views.ts";

export const status = defineOperation({
  name: "status",
  summary: "See who is doing what.",
  input: z.object({}),
  run(context) {
    context.noteReader({ unlessByWorktree: true });
    const { board, workspace } = context;
    const project = projectName(workspace);
    return board.read(() => {
      const tasks = openTasks(board);
      const { pending, setAside, oldestPendingAtMs } = outboxCounts(board);
      const agents = allAgents(board).map((agent) => ({
        ...agentView(board, agent),
        tasks: tasks.filter(({ holderId }) => holderId === agent.id).map(({ number }) => taskLabel(number)),
        last_post: postsBy(board, agent, 1).map(postView)[0] ?? null,
      }));
      const oldest = oldestPendingAtMs === null ? null : isoTime(oldestPendingAtMs);
      return {
        project,
        agents,
        tasks: tasks.map(taskView),
        outbox: { pending, set_aside: setAside, oldest },
      };
    });
  },
});
