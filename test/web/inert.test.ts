import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { dashboard, describeInBrowser } from "./browser.js";

const MARKUP = "<img src=x id=planted onerror=alert(1)>";
const LINE = `${MARKUP} [a](javascript:alert(1))`;

/** Another origin, which notes whatever is asked of it. */
async function imageHost() {
  const asked = [];
  const host = createServer((request, response) => response.end(String(asked.push(request.url))));
  await once(host.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => host.close());
  return { asked, origin: `http://127.0.0.1:${host.address().port}` };
}

describeInBrowser("what agents write", () => {
  // The page has to be safe by itself; the policy is a second line of defence.
  test.each([{ bypassCSP: true }, { bypassCSP: false }])("stays inert on every page (%o)", async (options) => {
    const { page, server, faults, api, web, director, open, see } = await dashboard(options);
    const { asked, origin } = await imageHost();
    const body = [
      LINE,
      "<script>alert(1)</script> <javascript:alert(1)> [b](JaVa&#83;cript:alert(1)) [c](data:text/html,x) [d](#key=x)",
      `![image](${origin}/a.png) <img src="${origin}/b.png"> [e](//${new URL(origin).host}) [fine](${origin}/page)`,
      `\`\`\`">${MARKUP}\ncode\n\`\`\``,
    ].join("\n\n");
    await api.setStatus({ status: "working", task: LINE, work_item: LINE });
    await director.profile({ agent: "api", role: MARKUP, charter: body });
    await api.reserve({ paths: [MARKUP], reason: LINE });
    await web.reserve({ paths: [MARKUP], reason: LINE, queue: true });
    for (const value of [LINE, body]) await api.boardWrite({ key: LINE, value });
    const note = await api.send({ to: ["director", "web"], subject: LINE, body });
    const asking = await api.request({ to: ["web"], topic: LINE, why: body, files: [LINE] });
    const handed = await api.handoff({
      to: "web",
      objective: LINE,
      state: body,
      verification: body,
      next_action: body,
    });

    await open();
    const views = ["", "team", "team/api", "mail", "mail?q=planted", `mail?work=${encodeURIComponent(LINE)}`];
    for (const view of [
      ...views,
      "reservations",
      "work",
      "board",
      "timeline",
      ...[note, asking, handed].map(({ id }) => `mail/${id}`),
    ]) {
      await page.goto(`${server.origin}/#/${view}`);
      await page.reload();
      await page.locator("main").getByText("planted").filter({ visible: true }).first().waitFor();
      await expect.poll(() => page.locator(".loading").count()).toBe(0);
      expect(await page.locator("#planted, main img, body script").count(), view).toBe(0);
      const links = await page.locator("a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
      expect(
        links.filter((href) => !href.startsWith("#/") && !href.startsWith(`${origin}/`)),
        view,
      ).toEqual([]);
    }
    await see("<script>alert(1)</script>");
    expect(await page.getByRole("link", { name: "fine" }).first().getAttribute("rel")).toBe("noopener noreferrer");
    expect({ faults, asked }).toEqual({ faults: [], asked: [] });
  });
});
