// A checked answer, on the page and in a saved report.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { example, linkTo, PGR } from "./browser.mjs";
import { browser, copied, folder, MARKUP, result, SCRIPT, saved, served, tabTo, texts, visit } from "./harness.mjs";

const ANSWER = `## Détails &amp; prices

The **Glow Max** costs **$49**. It comes with a solar charger.

1. It weighs 480 g.

| Product | Brand | Rating |
|-|-|-:|
| Glow Mini | Lumo | 4.2 |
| Solo Dome | Okta | 3.1 |

![A lantern](lantern.png) [Anything else?](more.html) ${MARKUP}

<div>${SCRIPT}</div>
`;
const PRODUCTS = example("products.csv");
const shop = await served(PRODUCTS, "", ["--max-body", "20000"]);
const space = await served(example("space.tsv"));

/** What the page and a report both show of ANSWER. */
async function showsTheAnswer(page) {
  assert.deepEqual(await texts(page, ".source .markdown h2"), ["Détails & prices"]);
  assert.deepEqual(await texts(page, ".source ol .right"), ["480 g"]);
  assert.deepEqual(await texts(page, ".source .wrong strong, .source td.end .wrong"), ["$49", "3.1"]);
  assert.deepEqual(await texts(page, ".source .wrong + .actual bdi"), ["59.00", "4.7"]);
  assert.deepEqual(await texts(page, ".rows th, .rows td.contradicting .entity"), [
    "Name",
    "Price (USD)",
    "Glow Max",
    "59.00",
  ]);
  const [source] = await texts(page, ".source");
  assert.ok(source.includes(MARKUP) && source.includes(SCRIPT) && !/[*|#]/.test(source), source);
  assert.equal(await page.locator(".markdown :is(a, img, script)").count(), 0);
  assert.deepEqual(await texts(page, ".corrected strong, .corrected td.end"), ["Glow Max", "$59", "4.2", "4.7"]);
  assert.deepEqual(await texts(page, ".corrected .changed"), ["$59", "4.7"]);
  await page.locator(".source td", { hasText: "Solo Dome" }).click();
  assert.deepEqual(await texts(page, ".finding .badge"), ["supported", "refuted"]);
}

test("a pasted answer is shown as Markdown, with its wrong facts, their rows, its score and its corrected text", () =>
  visit(shop.url, {}, async (page) => {
    await page.locator("#data-name", { hasText: "products.csv" }).waitFor();
    await page.fill("#text", ANSWER);
    const reply = page.waitForResponse("**/v1/check*");
    await page.keyboard.press("Control+Enter");
    await showsTheAnswer(page);
    const { score } = await (await reply).json();
    assert.deepEqual(await texts(page, ".score strong"), [`${Math.round(100 * score)}%`]);
    assert.equal(await copied(page, "Copy text"), ANSWER.replace("$49", "$59").replace("3.1", "4.7"));
  }));

test("the question says what the answer is about, and the arrows move among its sentences", () =>
  visit(
    linkTo(space, { document: "It orbits Mars. Titan orbits Saturn.", question: "What is Io?" }),
    {},
    async (page) => {
      assert.deepEqual(await texts(page, ".source .actual bdi"), ["Jupiter"]);
      await tabTo(page, ".sentence.refuted");
      await page.keyboard.press("ArrowDown");
      await result(page, "supported");
      assert.match(page.url(), /sentence=2/);
    },
  ));

test("the corrected text says which wrong facts it leaves, and why", () =>
  visit(linkTo(space, { document: "Mars has no moons." }), {}, async (page) => {
    assert.match((await texts(page, ".corrected li"))[0], /no moons.* is left as it is, because it is a denial/);
  }));

test("an answer fits a phone, in the dark", () =>
  visit(
    linkTo(shop, { document: ANSWER }),
    { viewport: { width: 360, height: 700 }, colorScheme: "dark" },
    async (page) => {
      await page.waitForSelector(".node");
      const { overflow, background } = await page.evaluate(() => ({
        overflow: [document.documentElement, document.querySelector(".canvas")].map(
          (e) => e.scrollWidth - e.clientWidth,
        ),
        background: getComputedStyle(document.body).backgroundColor,
      }));
      assert.deepEqual(overflow, [0, 0]);
      assert.ok(Math.max(...background.match(/\d+/g)) < 40, background);
    },
  ));

test("a sentence's sign stays on the line of its first word, at any width", () =>
  visit(linkTo(space, { document: "Titan orbits Saturn. **Io** orbits Mars. ".repeat(6) }), {}, async (page) => {
    await result(page, "refuted");
    const strays = await page.$eval(".source .markdown", (text) => {
      const counts = [];
      for (let width = 150; width < 450; width += 3) {
        text.style.width = `${width}px`;
        const isStray = (sentence) => {
          const [signs, letter] = [sentence.querySelector(".signs"), new Range()];
          const walker = Object.assign(document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT), {
            currentNode: signs.lastChild.lastChild,
          });
          letter.selectNodeContents(walker.nextNode());
          return letter.getClientRects()[0].top > signs.firstChild.getBoundingClientRect().bottom;
        };
        counts.push([...text.querySelectorAll(".sentence")].filter(isStray).length);
      }
      return counts;
    });
    assert.deepEqual(strays, Array(100).fill(0));
  }));

test("a visitor's own file is the data until it is put away, and a link says that it lacks the file", async () => {
  const own = readFileSync(PRODUCTS, "utf8").replace("59.00", "49.00").replaceAll("Lumo", "Lümo");
  let link;
  await visit(linkTo(shop, { document: "The Glow Max costs $49." }), {}, async (page) => {
    await result(page, "refuted");
    for (const [name, content, cause] of [
      ["large.csv", own.repeat(40), /limit of 20,000 bytes/],
      ["book.xlsx", "PK\0\0", /not text/],
      ["broken.json", '[{"a": ', /broken.json/],
    ]) {
      await page.setInputFiles("#file", saved(name, content));
      await page.locator("#data-problem", { hasText: `${name} was not taken` }).waitFor();
      assert.match((await page.innerText("#data-problem")).slice(name.length), cause);
    }
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "sale.csv"));
        return transfer;
      },
      [...Buffer.from(own, "latin1")],
    );
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await result(page, "supported");
    await page.reload();
    await result(page, "supported");
    assert.deepEqual(await texts(page, "#data-name"), ["sale.csv"]);
    link = page.url();
    await page.locator(".rows .entity", { hasText: "Glow Max" }).click();
    assert.ok((await texts(page, "#entity-facts li")).includes("Glow Max Brand Lümo"));
    await page.keyboard.press("Escape");
    await page.click("#data-back");
    await result(page, "refuted");
  });
  await visit(link, {}, async (page) => {
    assert.match((await texts(page, ".summary.error"))[0], /sale.csv.*Drop that file/);
  });
});

test("a report shows the same from its one file, in a notebook's frame, and without scripts", async () => {
  const report = join(folder, "report.html");
  assert.equal(spawnSync(PGR, ["check", "--graph", PRODUCTS, "-", "--output", report], { input: ANSWER }).status, 1);
  await visit(pathToFileURL(report).href, {}, showsTheAnswer);

  const source = readFileSync(report, "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const notebook = saved(
    "notebook.html",
    `<meta charset="utf-8"><iframe style="width:100%;height:50px" srcdoc="${source}"></iframe>`,
  );
  await visit(pathToFileURL(notebook).href, {}, async (page) => {
    await page.frameLocator("iframe").locator(".node").first().waitFor();
    await page.waitForFunction(() => document.querySelector("iframe").clientHeight > 300);
  });

  const plain = await browser.newPage({ javaScriptEnabled: false });
  await plain.goto(pathToFileURL(report).href);
  assert.match(await plain.innerText("main"), /refuted The Glow Max costs \$49/);
});
