import { expect, test } from "vitest";
import { PLAYBOOK } from "../../guides/playbooks/support.ts";
import { times, writeFiles } from "../../support/scratch.ts";
import { inBrowser, newShop, visit } from "./support.ts";

inBrowser("playbooks", () => {
  test("the graph leads to a component's checks, and a large one is drawn in parts", async () => {
    const shop = await newShop();
    writeFiles(shop.cwd, { "docs/playbooks/gpu.yaml": PLAYBOOK });
    const { page, go, follow, hasFocus, region, sees } = await visit(shop);
    await follow("Playbooks");
    const graph = page.getByLabel("The component graph");
    await graph.getByRole("link", { name: "driver" }).press("Enter");
    await sees(/Depends on\s+operator\s+kernel[\s\S]*kubectl logs <pod>/, region("driver"));
    expect([await graph.getByRole("link").count(), await graph.locator(".edge").count()]).toEqual([3, 2]);
    await hasFocus(graph.getByRole("link", { name: "driver" }));

    const many = times(90, (index) => `  - { id: part-${index}, depends_on: [kernel] }\n`);
    writeFiles(shop.cwd, { "docs/playbooks/many.yaml": `components:\n${many.join("")}` });
    await go("/playbooks?component=driver");
    await page.getByLabel("3 of 93 are drawn").selectOption("part-89");
    await sees(/2 of 93[\s\S]*Depends on\s+kernel/);
  });
});
