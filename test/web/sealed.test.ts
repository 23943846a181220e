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
    await press("Apply");
    await see("is blocked");
    await open("mail");
    await see("New laptop");
    // The open dialog may ask again for the mail that trusting its sender has just delivered.
    expect(faults.filter((fault) => !/404.*\/read-sealed$/.test(fault))).toEqual([]);
  });

  test("a menu saves nothing by itself, and a stranger is blocked and discarded from the request", async () => {
    const { box, page, api, director, open, see, press } = await dashboard();
    const running = await relay(box);
    const own = await api.claimAddress({ name: "backend", relay: running.domain });
    const [kim, lee] = [await person("kim", running), await person("lee", running)];
    const dialog = page.getByRole("dialog");
    await kim.send({ to: own.address, body: "From kim" });
    await director.checkSealed();
    await open("sealed");
    await page.getByLabel(`Trust in ${kim.address}`).focus();
    for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowDown");
    await press("Read", page.getByLabel("Requests"));
    await dialog.getByText("From kim").first().waitFor();
    expect((await director.listContacts()).contacts).toMatchObject([{ trust: "unknown" }]);

    await director.setTrust({ address: kim.address, trust: "blocked" });
    await lee.send({ to: own.address, body: "From lee" });
    await director.checkSealed();
    await press("Trust this sender");
    await see("is blocked now");
    await press("Close");
    await press("Read", page.getByLabel("Requests"));
    await press("Block this sender");
    await see(`${lee.address} is blocked`);
    await page.getByLabel("Blocked").getByRole("button", { name: "Read" }).first().click();
    await press("Discard for good");
    await expect.poll(async () => (await director.listSealed({ folder: "blocked" })).total).toBe(1);
    expect((await api.inbox()).messages).toEqual([]);
  });

  test("what a stranger wrote before changing keys is delivered with the rest", async () => {
    const { box, api, director, open, press } = await dashboard();
    const running = await relay(box);
    const [own, kim] = [
      await api.claimAddress({ name: "backend", relay: running.domain }),
      await person("kim", running),
    ];
    await kim.send({ to: own.address, body: "Old laptop" });
    await director.checkSealed();
    const swapped = freshKeys(kim.address);
    swapKeys(running, "kim", swapped);
    await postAs(swapped, own, { text: "New laptop" });
    await director.checkSealed();
    await open("sealed");
    await press("Compare");
    await press("Accept them");
    await director.setTrust({ address: kim.address, trust: "known" });
    await expect
      .poll(async () => (await api.inbox({ peek: true })).messages.map(({ body }) => body).sort())
      .toEqual(["New laptop", "Old laptop"]);
  });
});
