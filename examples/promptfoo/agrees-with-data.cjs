// A promptfoo assertion. It checks an answer against `config.graph`, or else against the test's `data` variable.
const { spawnSync } = require("node:child_process");

module.exports = (output, { vars, config: { graph, minScore = 1 } = {} }) => {
  const row = { text: output, question: vars.question, data: graph ? undefined : vars.data };
  const flags = ["--input", "-", "--format", "json", "--min-score", String(minScore)];
  const ran = spawnSync("pgr", ["check", ...flags, ...(graph ? ["--graph", graph] : [])], {
    cwd: __dirname,
    input: JSON.stringify(row),
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (ran.status !== 0 && ran.status !== 1) {
    throw new Error(`pgr failed: ${ran.error ?? ran.stderr}`);
  }

  const report = JSON.parse(ran.stdout);
  const faults = report.records
    .flatMap((record) => record.findings)
    .filter((finding) => finding.verdict !== "supported")
    .map((finding) => `"${finding.text}" is ${finding.verdict}: ${finding.reason ?? `the data has ${finding.actual}`}`);
  return {
    pass: ran.status === 0,
    // An answer that states no fact has no score, and nothing in it is wrong.
    score: report.score ?? 1,
    reason: faults.join("; ") || "Every fact agrees with the data.",
  };
};
