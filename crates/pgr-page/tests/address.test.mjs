// The address describes what is shown: Back, reload and a copied link keep the place.

import assert from "node:assert/strict";
import { test } from "node:test";
import { example, linkTo } from "./browser.mjs";
import { copied, result, saved, served, texts, visit } from "./harness.mjs";

const space = await served(example("space.tsv"));
const members = Array.from({ length: 450 }, (_, index) => `Club\t${index % 3 ? "member" : "guest"}\tPerson ${index}\n`);
const club = await served(saved("club.tsv", members.join("")));

test("Back and reload keep an entity's place, and the result behind it", () =>
  visit(linkTo(space, { claim: "Apollo 11 was launched in 1969." }), {}, async (page) => {
    const shows = (name) => page.locator("#entity-dialog[open] #entity-name", { hasText: name }).waitFor();
    await page.locator(".node", { hasText: "Apollo 11" }).click();
    let checks = 0;
    page.on("request", (request) => request.url().includes("/verify") && checks++);
    await page.locator("#entity-facts .entity", { hasText: "Neil Armstrong" }).first().click();
    await shows("Neil Armstrong");
    await page.goBack();
    await shows("Apollo 11");
    await page.goBack();
    await page.waitForSelector("#entity-dialog", { state: "hidden" });
    await result(page, "supported");
    assert.equal(checks, 0);

    await page.goForward();
    await page.goForward();
    await page.reload();
    await shows("Neil Armstrong");
    await result(page, "supported");
    await page.keyboard.press("Escape");
    await page.waitForURL((url) => !url.hash.includes("entity"));
  }));

test("every fact of an entity and every match of a name can be reached", async () => {
  const pages = async (page, selector, count) => {
    const found = await texts(page, selector);
    for (let turn = 1; turn < count; turn++) {
      await page.getByRole("button", { name: "Next" }).click();
      if (turn === 1) await page.reload();
      found.push(...(await texts(page, selector)));
    }
    return found;
  };
  await visit(linkTo(club, { entity: "Club" }), {}, async (page) => {
    const facts = await pages(page, "#entity-facts li", 3);
    assert.deepEqual([facts.length, new Set(facts).size], [450, 450]);
    assert.deepEqual(await texts(page, ".pager > *"), ["Facts 401 to 450 of 450", "Previous"]);
  });
  await visit(linkTo(club, { find: "person" }), {}, async (page) => {
    assert.equal(new Set(await pages(page, "#entity-facts h3", 3)).size, 30);
    assert.deepEqual(await texts(page, ".pager p"), ["Matches 21 to 30 of 450"]);
  });
});

test("a link keeps the document, its chosen sentence and its edit, and the score follows the edit", async () => {
  let link;
  const showsTheEdit = async (page) => {
    assert.deepEqual(await texts(page, ".tally .badge"), ["3 supported", "with 1 edited"]);
    assert.deepEqual(await texts(page, ".claim"), ["Phobos orbits Mars."]);
    await page.locator(".sentence").first().click();
    assert.deepEqual(await texts(page, ".record > .edited .badge, .summary .badge"), ["edited", "supported"]);
  };
  await visit(
    linkTo(space, { document: "Titan orbits Mars. Io orbits Jupiter. Phobos orbits Mars." }),
    {},
    async (page) => {
      await page.click(".program summary");
      await page.getByRole("button", { name: "Edit the program" }).click();
      await page.fill(".editor textarea", "r = MATCH('Titan', 'orbits', 'Saturn')\nVERIFY(r)");
      await page.getByRole("button", { name: "Run" }).click();
      await result(page, "supported");
      await page.locator(".sentence").last().click();
      link = await copied(page, "Copy link");
      await showsTheEdit(page);
    },
  );
  await visit(link, {}, async (page) => {
    await showsTheEdit(page);
    await page.getByRole("button", { name: "Undo the edit" }).click();
    await result(page, "refuted");
    assert.deepEqual(await texts(page, ".tally .badge"), ["1 refuted", "2 supported"]);
  });
});

test("a text that is too long for an address outlasts a reload, and offers no link", () =>
  visit(space.url, {}, async (page) => {
    const document = `Titan orbits Mars.\n\n\`\`\`\n${"é".repeat(99).concat("\n").repeat(900)}\`\`\``;
    await page.$eval("#text", (box, text) => Object.assign(box, { value: text }).form.requestSubmit(), document);
    await result(page, "refuted");
    await page.reload();
    await result(page, "refuted");
    assert.ok(await page.isHidden("#share"));
  }));
