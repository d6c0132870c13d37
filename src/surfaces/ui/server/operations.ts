// The operations that the page may call, by their route under /api. Each answers as its command does with
// --json.

import { forget } from "../../../fixes/cleanup/forget.ts";
import { audit } from "../../../fixes/operations/audit.ts";
import { feedback, fix } from "../../../fixes/operations/fix-and-feedback.ts";
import { approve, reject, review } from "../../../fixes/operations/review.ts";
import { list, show } from "../../../fixes/operations/show-and-list.ts";
import { stats } from "../../../fixes/operations/stats.ts";
import { trend } from "../../../fixes/operations/trend.ts";
import { libraryList } from "../../../guides/library/operations/cards.ts";
import { libraryReview } from "../../../guides/library/operations/conversations.ts";
import { libraryShow } from "../../../guides/library/operations/show-and-feedback.ts";
import { consolidate } from "../../../guides/pitfalls/operations/read.ts";
import {
  rulesDemote,
  rulesList,
  rulesPromote,
  rulesReconsider,
  rulesReject,
} from "../../../guides/pitfalls/operations/rules.ts";
import { pitfallList, pitfallShow } from "../../../guides/pitfalls/operations/show-and-list.ts";
import { caseApprove, caseList, caseReject, caseShow } from "../../../guides/playbooks/operations/cases.ts";
import { playbookList } from "../../../guides/playbooks/operations/list.ts";
import { playbookComponents } from "../../../guides/playbooks/operations/lookups.ts";
import { playbookShow } from "../../../guides/playbooks/operations/show.ts";
import { config, configSet, configUnset } from "../../../install/config/operations.ts";
import { daemonStatus } from "../../../knowledge/operations/daemon.ts";
import { explain } from "../../../recall/operations/explain.ts";
import { recall } from "../../../recall/operations/recall.ts";
import { search } from "../../../recall/operations/search.ts";
import { BOARD_OPERATIONS } from "./board-operations.ts";

export const PAGE_OPERATIONS = {
  ...BOARD_OPERATIONS,
  ...{ search, recall, explain, list, show, fix, feedback, review, approve, reject, forget },
  ...{ consolidate, "pitfall/list": pitfallList, "pitfall/show": pitfallShow },
  ...{ "rules/list": rulesList, "rules/promote": rulesPromote, "rules/demote": rulesDemote },
  ...{ "rules/reject": rulesReject, "rules/reconsider": rulesReconsider },
  ...{ "library/list": libraryList, "library/show": libraryShow, "library/review": libraryReview },
  ...{
    "playbook/list": playbookList,
    "playbook/show": playbookShow,
    "playbook/components": playbookComponents,
  },
  ...{ "case/list": caseList, "case/show": caseShow, "case/approve": caseApprove, "case/reject": caseReject },
  ...{ stats, trend, audit },
  ...{ config, "config/set": configSet, "config/unset": configUnset, "daemon/status": daemonStatus },
};
