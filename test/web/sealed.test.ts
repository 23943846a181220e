import { expect, test } from "vitest";
import { freshKeys, person, postAs, swapKeys } from "../sealed/homes.js";
import { relay } from "../sealed/relay-process.js";
import { dashboard, describeInBrowser } from "./browser.js";

describeInBrowser("sealed mail in the dashboard", () => {
  test("the director trusts a stranger, and accepts changed keys", async () => {
    const { box, page, faults, api, open, see, press } = await dashboard();
    const running = await relay(box);
    const [own, kim] = [
      await api.claimAddress({ name: "backend", relay: running.domain }),
      await person("kim", running),
    ];
    const bodies = async () => (await api.inbox()).messages.map(({ body }) => body);
    await kim.send({ to: own.address, body: "<img src=x onerror=alert(1)> Hello" });
    await open("sealed");
    await press("Check now");
    await press("Read", page.getByLabel("Requests"));
    await page.getByRole("dialog").getByText("<img src=x onerror=alert(1)> Hello").waitFor();
    await press("Trust this sender");
    await expect.poll(bodies).toHaveLength(1);

    const swapped = freshKeys(kim.address);
    swapKeys(running, "kim", swapped);
    await postAs(swapped, own, { text: "New laptop" });
    await press("Check now");
    await page.getByLabel("Held").getByText("keys have changed").waitFor();
    await press("Compare");
    await see(kim.safety_number);
    await press("Accept them");
    await expect.poll(bodies).toEqual(["New laptop"]);
    await page.getByLabel(`Trust in ${kim.address}`).selectOption("blocked");
    await see("is blocked");
    await open("mail");
    await see("New laptop");
    expect(faults).toEqual([]);
  });
});
