// Claims, questions and their proofs, in Chromium, against the real binary.

import assert from "node:assert/strict";
import { test } from "node:test";
import { example, linkTo } from "./browser.mjs";
import { copied, MARKUP, result, SCRIPT, saved, served, tabTo, texts, visit } from "./harness.mjs";

const CHAIN = "The commander of Apollo 11 was born in Klushino.";
const crowd = Array.from({ length: 40 }, (_, index) => `Club\tmember\tPerson ${index}\n`).join("");
const markup = saved("markup.tsv", `Zoë Roe\tbirthplace\t${MARKUP}\n${MARKUP}\t<b>is</b>\t${SCRIPT}\n${crowd}`);
const prizes = Array.from({ length: 40 }, (_, index) => {
  const prize = `The Royal Memorial Prize for Verse, number ${index}`;
  return `${prize}\tfield\tVerse\n${prize}\tyear\t${1900 + index}\nPoet ${index}\tawarded\t${prize}\n`;
});
const space = await served(example("space.tsv"));
const marked = await served(markup, "sesame");
const poets = await served(saved("poets.tsv", prizes.join("")));

async function giveToken(page, token) {
  await page.fill("#token", token);
  await page.keyboard.press("Enter");
}

test("a link shows the marked claim, the steps, and edges that differ without colour", () =>
  visit(linkTo(space, { claim: `${CHAIN.slice(0, -1)} and kept bees.` }), {}, async (page) => {
    assert.deepEqual(await texts(page, ".claim .wrong"), ["Klushino"]);
    assert.deepEqual(await texts(page, ".claim .mention"), ["Apollo 11"]);
    assert.deepEqual(await texts(page, ".claim .unchecked"), ["kept bees"]);
    assert.deepEqual(await texts(page, ".steps .badge"), ["true", "false", "unknown", "refuted"]);
    assert.ok((await texts(page, ".edge title")).includes("contradicts: Neil Armstrong, birth_place, Wapakoneta"));
    const looks = await page.evaluate(() =>
      ["supporting", "contradicting", "missing"].map((role) => {
        const { strokeWidth, strokeDasharray } = getComputedStyle(document.querySelector(`.edge.${role} .line`));
        return [strokeWidth + strokeDasharray, document.querySelector(`.edge.${role} .sign path`).getAttribute("d")];
      }),
    );
    assert.equal(new Set(looks.flat()).size, 6);
  }));

test("the keyboard alone verifies, opens an entity, and edits and runs the program", () =>
  visit(space.url, {}, async (page) => {
    await tabTo(page, "#check");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.type("Titan orbits Mars.\n");
    await result(page, "refuted");
    await tabTo(page, ".node");
    await page.keyboard.press("Enter");
    assert.match((await texts(page, "#entity-facts .facts")).join(), /Titan discovered_by Christiaan Huygens/);
    await page.keyboard.press("Escape");

    await tabTo(page, ".program .quiet");
    await page.keyboard.press("Enter");
    const program = await page.inputValue(".editor textarea");
    const run = async (text) => {
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(text);
      await page.keyboard.press("Control+Enter");
    };
    await run("import os");
    assert.match((await texts(page, ".editor .problem:not(:empty)"))[0], /line 1/);
    await run(program.replace("Mars", "Saturn"));
    await result(page, "supported");
    await page.reload();
    await result(page, "supported");
    assert.deepEqual(await texts(page, ".record > .edited .badge, .claim"), ["edited", "Titan orbits Mars."]);
    await page.goBack();
    await result(page, "refuted");
  }));

test("a question is answered, its link is copied, and an entity is found", () =>
  visit(space.url, {}, async (page) => {
    await page.fill("#text", "Who discovered Titan?");
    await page.click("#submit");
    assert.deepEqual(await texts(page, ".answers li"), ["Christiaan Huygens"]);
    assert.equal(await copied(page, "Copy link"), linkTo(space, { question: "Who discovered Titan?" }));
    await page.fill("#name", "gagarin");
    await page.keyboard.press("Enter");
    assert.deepEqual(await texts(page, "#entity-facts h3"), ["Yuri Gagarin"]);
  }));

test("markup in a claim and in the graph stays text, behind a token", () => {
  const claim = `Zoë Roe was born in Bern. ${SCRIPT}`;
  return visit(linkTo(marked, { claim }), {}, async (page) => {
    await giveToken(page, "wrong");
    await page.waitForSelector("#token-refused");
    await giveToken(page, "sesame");
    assert.deepEqual(await texts(page, ".claim"), [claim.replace("Bern", `Bern the data has ${MARKUP}`)]);
    await page.locator(".node", { hasText: "onerror" }).click();
    assert.ok((await texts(page, "#entity-facts li")).includes(`${MARKUP} <b>is</b> ${SCRIPT}`));
    assert.equal(await page.locator("body :is(script, b, img[src=x])").count(), 0);
  });
});

test("a large proof says how much of it is drawn", () =>
  visit(linkTo(marked, { program: "x = SEARCH('Club', 'member', None)\nANSWER(x)" }), {}, async (page) => {
    await giveToken(page, "sesame");
    await page.getByText("24 of 40 edges are drawn").waitFor();
    await page.getByRole("button", { name: "Draw more" }).click();
    assert.equal(await page.locator(".node").count(), 41);
  }));

test("a question without its mark is answered, as a claim or as an answer", () =>
  visit(space.url, {}, async (page) => {
    for (const [task, planet, count] of [
      ["#check", "Jupiter", "4"],
      ["#verify", "Mars", "2"],
    ]) {
      await page.check(task);
      await page.fill("#text", `How many moons does ${planet} have`);
      await page.click("#submit");
      assert.deepEqual(await texts(page, ".answers li"), [count]);
    }
  }));

test("while it waits the old verdict is gone, and a failure does not look like a refutation", () =>
  visit(linkTo(space, { claim: CHAIN }), {}, async (page) => {
    const look = () =>
      page.$eval(".summary .badge", (it) => ["color", "backgroundColor"].map((name) => getComputedStyle(it)[name]));
    await result(page, "refuted");
    const refuted = await look();
    const held = new Promise((resolve) => page.route("**/v1/verify*", resolve));
    await page.fill("#text", "Titan orbits Saturn.");
    await page.click("#submit");
    assert.deepEqual(await texts(page, "#result"), ["Checking…"]);
    await (await held).fulfill({ status: 408, json: { error: "it took too long" } });
    assert.deepEqual(await texts(page, ".summary.error > *"), ["not checked", "it took too long"]);
    assert.deepEqual(
      (await look()).filter((colour) => refuted.includes(colour)),
      [],
    );
  }));

test("a denial is refuted by the facts that it denies, and a rounded number is drawn as written", async () => {
  await visit(linkTo(space, { claim: "Mars has no moons." }), {}, async (page) => {
    assert.match((await texts(page, ".claim .actual bdi"))[0], /Deimos orbits Mars/);
    assert.deepEqual(await texts(page, ".rows td.contradicting .entity"), ["Mars", "moon"]);
  });
  await visit(linkTo(space, { claim: "The mean radius of Venus is about 4,000 km." }), {}, async (page) => {
    assert.deepEqual(await texts(page, ".node text"), ["Venus", "6052", ...(await texts(page, ".claim .wrong"))]);
    assert.deepEqual(await texts(page, ".steps .facts li"), ["Venus mean_radius_km 6052"]);
  });
});

test("a proof shows the candidate that came nearest, whole paths, and labels that differ", async () => {
  const prize = "p = SEARCH(None, 'field', 'Verse')";
  const program = `${prize}\na = MATCH('Poet 30', 'awarded', p)\nb = MATCH(p, 'year', '1935')\nVERIFY(a and b)`;
  await visit(linkTo(poets, { program }), {}, async (page) => {
    assert.deepEqual(await texts(page, ".rows td.contradicting .entity"), ["1930"]);
  });
  await visit(linkTo(poets, { program: `${prize}\nw = SEARCH(None, 'awarded', p)\nANSWER(w)` }), {}, async (page) => {
    const labels = await texts(page, ".node text");
    assert.equal(labels.filter((label) => label.startsWith("Poet")).length, 12);
    assert.equal(new Set(labels.filter((label) => label.includes("…"))).size, 12);
  });
});

test("the examples are no sentences, and each gives the result that it was made for", async () => {
  for (const server of [space, poets, await served(example("products.csv"))]) {
    await visit(server.url, {}, async (page) => {
      const offers = await texts(page, ".example");
      assert.deepEqual(offers.slice(0, 2), ["A list", "A table"]);
      for (const line of offers.slice(2)) assert.match(line, /^[^:]+, [^:]+(: .+|\?)$/);
      for (const [index, kind] of ["refuted", "refuted", "supported", "refuted", "answer"].entries()) {
        await page.locator(".example").nth(index).click();
        await result(page, kind);
      }
    });
  }
});
