"""Turns `pgr eval` reports, FOLDER/METHOD.json, into a Markdown table."""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HEADINGS = [
    "method",
    "accuracy (95% interval)",
    "falsely supported",
    "errors",
    "calls",
    "tokens in",
    "tokens out",
    "seconds",
]


def accuracy(share: Json) -> str:
    low, high = share["interval"]
    return f"{share['rate']:.0%} ({100 * low:.0f} to {100 * high:.0f})"


def cells(method: str, report: Json) -> list[str]:
    rows, usage, wrong = report["rows"], report.get("usage", {}), report["claims"]["falsely_supported"]
    seconds = report.get("model_seconds", report["seconds"])
    return [
        f"`{method}`",
        accuracy(report["claims"]["accuracy"]),
        f"{wrong['count']} of {wrong['total']}",
        str(report["errors"]),
        f"{usage.get('calls', 0) / rows:.2f}",
        f"{usage.get('prompt_tokens', 0) / rows:,.0f}",
        f"{usage.get('completion_tokens', 0) / rows:,.0f}",
        f"{seconds / rows:.{1 if seconds > rows else 2}f}",
    ]


def main() -> None:
    folder, *methods = sys.argv[1:]
    reports = {method: json.loads(Path(folder, f"{method}.json").read_text()) for method in methods}
    baseline = ["connectivity baseline", accuracy(reports[methods[0]]["claims"]["baseline"])] + [""] * 6
    for row in [HEADINGS, ["---"] * len(HEADINGS), *(cells(*report) for report in reports.items()), baseline]:
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
