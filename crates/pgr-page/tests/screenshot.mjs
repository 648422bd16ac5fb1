// Takes the README's picture: node tests/screenshot.mjs ../../docs/page.png

import { readFileSync } from "node:fs";
import { example, launch, linkTo, serve } from "./browser.mjs";

const document = readFileSync(example("product-answer.md"), "utf8");
const [server, browser] = await Promise.all([serve(example("products.csv")), launch()]);
const page = await browser.newPage({ viewport: { width: 1160, height: 600 } });
await page.goto(linkTo(server, { document, question: "Tell me about the Glow Max." }));
await Promise.all([page.waitForSelector(".node"), page.waitForSelector(".example")]);
await page.screenshot({ path: process.argv[2], fullPage: true });
await browser.close();
server.stop();
