// The page and the report, in Chromium, against the real binary.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, PGR, SPACE, serve } from "./browser.mjs";

const CHAIN = "The commander of Apollo 11 was born in Klushino.";
const MARKUP = '<img src=x onerror="window.ran=1">';
const SCRIPT = "</script><script>window.ran=1</script>";
const folder = mkdtempSync(join(tmpdir(), "pgr-page-"));
const markupGraph = join(folder, "markup.tsv");
let browser, space, marked;

before(async () => {
  process.env.PGR_CACHE_DIR = folder;
  const crowd = Array.from({ length: 40 }, (_, index) => `Club\tmember\tPerson ${index}\n`);
  writeFileSync(markupGraph, `Zoë Roe\tbirthplace\t${MARKUP}\n${MARKUP}\t<b>is</b>\t${SCRIPT}\n${crowd.join("")}`);
  [browser, space, marked] = await Promise.all([launch(), serve(SPACE), serve(markupGraph, "sesame")]);
});

after(async () => {
  space?.stop();
  marked?.stop();
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Runs `use` on a page, which must log no error, run no injected script and ask nothing of another origin. */
async function visit(url, options, use) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.type() === "error" && !/status of 4/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || faults.push(request.url()));
  await page.goto(url);
  await use(page);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual(faults, []);
  await context.close();
}

const linkTo = (server, state) => `${server.url}#${new URLSearchParams(state)}`;
const result = (page, kind) => page.waitForSelector(`#result:not([aria-busy]) .summary.${kind}`);

async function texts(page, selector) {
  await page.waitForSelector(selector, { state: "attached" });
  return page.locator(selector).allTextContents();
}

async function giveToken(page, token) {
  await page.fill("#token", token);
  await page.keyboard.press("Enter");
}

test("it opens with examples from the graph, and each gives a result", () =>
  visit(space.url, {}, async (page) => {
    await page.waitForSelector(".example");
    for (const [index, kind] of ["supported", "refuted", "refuted", "answer", "refuted"].entries()) {
      await page.locator(".example").nth(index).click();
      await result(page, kind);
    }
    assert.equal(await page.locator(".sentence").count(), 3);
  }));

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
    const tabTo = async (selector) => {
      await page.waitForSelector(selector);
      for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
        assert.ok(presses < 60, `Tab never reaches ${selector}`);
        await page.keyboard.press("Tab");
      }
    };
    await tabTo("#text");
    await page.keyboard.type("Titan orbits Mars.\n");
    await result(page, "refuted");
    await tabTo(".node");
    await page.keyboard.press("Enter");
    assert.match((await texts(page, "#entity-facts .facts")).join(), /Titan discovered_by Christiaan Huygens/);
    await page.keyboard.press("Escape");

    await tabTo(".record header .quiet");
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
    await page.goBack();
    await result(page, "refuted");
  }));

test("a question is answered, its link is copied, and an entity is found", () =>
  visit(space.url, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await page.fill("#text", "Who discovered Titan?");
    await page.click("#submit");
    assert.deepEqual(await texts(page, ".answers li"), ["Christiaan Huygens"]);
    await page.click("#share");
    await page.getByRole("button", { name: "Copied" }).waitFor();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied, linkTo(space, { question: "Who discovered Titan?" }));
    await page.fill("#name", "gagarin");
    await page.keyboard.press("Enter");
    assert.deepEqual(await texts(page, "#entity-facts h3"), ["Yuri Gagarin"]);
  }));

test("a document fits a phone, in the dark", () => {
  const state = { document: `# Über\n\nTitan orbits Saturn. ${CHAIN}` };
  return visit(linkTo(space, state), { viewport: { width: 360, height: 700 }, colorScheme: "dark" }, async (page) => {
    const wrong = `refuted: ${CHAIN.slice(0, -1)} the data has Wapakoneta.`;
    assert.deepEqual(await texts(page, ".sentence"), ["supported: Titan orbits Saturn.", wrong]);
    await page.waitForSelector(".node");
    const { overflow, background } = await page.evaluate(() => ({
      overflow: [document.documentElement, document.querySelector(".canvas")].map((e) => e.scrollWidth - e.clientWidth),
      background: getComputedStyle(document.body).backgroundColor,
    }));
    assert.deepEqual(overflow, [0, 0]);
    assert.ok(Math.max(...background.match(/\d+/g)) < 40, background);
    await page.click(".sentence.supported");
    await result(page, "supported");
  });
});

test("an answer has each wrong fact corrected in place, and each finding opens to its proof", () => {
  const table = "| Moon | Orbits | Discovery year |\n|-|-|-|\n| Titan | Saturn | 1700 |";
  const state = { document: `${table}\n\n## Détails\n\nIt orbits Mars. Anything else?`, question: "What is Io?" };
  return visit(linkTo(space, state), {}, async (page) => {
    assert.deepEqual(await texts(page, ".source .wrong"), ["1700", "Mars"]);
    assert.deepEqual(await texts(page, ".source .wrong + .actual bdi"), ["1655", "Saturn"]);
    assert.deepEqual(await texts(page, ".tally .badge"), ["2 refuted", "1 no fact"]);
    assert.deepEqual(await texts(page, ".finding .badge"), ["supported", "refuted"]);
    assert.match(await page.innerText(".finding.refuted"), /Titan\s+discovery_year\s+1655.*VERIFY/s);
    await page.click(".finding.supported summary");
    assert.match(await page.innerText(".finding.supported pre"), /'Titan', 'orbits', 'Saturn'/);

    await page.fill("#text", "It orbits Mars.");
    await page.click("#submit");
    await page.locator(".source .actual", { hasText: "Jupiter" }).waitFor();
  });
});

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

test("a report works from its one file, in a notebook's frame, and without scripts", async () => {
  const [report, notebook] = ["report.html", "notebook.html"].map((name) => join(folder, name));
  const input = `Zoë Roe was born in Bern.\n\n\`\`\`\n<!--${SCRIPT}\n\`\`\``;
  assert.equal(spawnSync(PGR, ["check", "--graph", markupGraph, "-", "--output", report], { input }).status, 1);
  await visit(pathToFileURL(report).href, {}, async (page) => {
    assert.ok((await texts(page, ".node title")).includes(MARKUP));
    assert.ok((await texts(page, ".source"))[0].includes(SCRIPT));
  });

  const source = readFileSync(report, "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  writeFileSync(notebook, `<meta charset="utf-8"><iframe style="width:100%;height:50px" srcdoc="${source}"></iframe>`);
  await visit(pathToFileURL(notebook).href, {}, async (page) => {
    await page.frameLocator("iframe").locator(".node").first().waitFor();
    await page.waitForFunction(() => document.querySelector("iframe").clientHeight > 300);
  });

  const plain = await browser.newPage({ javaScriptEnabled: false });
  await plain.goto(pathToFileURL(report).href);
  assert.match(await plain.innerText("main"), /refuted Zoë Roe was born in Bern/);
});
