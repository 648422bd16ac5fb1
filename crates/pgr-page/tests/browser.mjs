// Starts pgr and Chromium. PGR and CHROMIUM name them, if they are not on the PATH.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const PGR = process.env.PGR ?? "pgr";
export const example = (name) => fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url));
export const linkTo = (server, state) => `${server.url}#${new URLSearchParams(state)}`;

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: ["--disable-quic"] });
}

export async function serve(graph, token = "", flags = []) {
  const options = { stdio: ["ignore", "ignore", "pipe"], env: { ...process.env, PGR_TOKEN: token } };
  const child = spawn(PGR, ["serve", "--graph", graph, "--listen", "127.0.0.1:0", ...flags], options);
  const said = [];
  for await (const line of createInterface(child.stderr)) {
    if (line.startsWith("Listening on ")) return { url: line.split(" ").at(-1), stop: () => child.kill() };
    said.push(line);
  }
  throw new Error(`pgr serve ended: ${said.join("\n")}`);
}
