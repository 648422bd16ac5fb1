// Takes the README's picture: node tests/screenshot.mjs ../../docs/page.png

import { launch, SPACE, serve } from "./browser.mjs";

const claim = "The commander of Apollo 11 was born in Klushino and commanded Gemini 8.";
const [server, browser] = await Promise.all([serve(SPACE), launch()]);
const page = await browser.newPage({ viewport: { width: 1120, height: 600 }, deviceScaleFactor: 1.5 });
await page.goto(`${server.url}#${new URLSearchParams({ claim })}`);
await Promise.all([page.waitForSelector(".node"), page.waitForSelector(".example")]);
await page.screenshot({ path: process.argv[2], fullPage: true });
await browser.close();
server.stop();
