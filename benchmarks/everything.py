"""Times every feature through every interface: python benchmarks/everything.py [ROWS...]

With no sizes, it runs at 1,000, 100,000 and a million rows, which takes about an hour.
"""

import subprocess
import sys
from pathlib import Path

SCRIPTS = {
    "features.py": "the API and the command line, on {:,} messages",
    "imports.py": "importing {:,} messages or notes of each kind",
    "browse.py": "the app and merging, on {:,} notes",
    "hooks.py": "the hooks, on {:,} messages",
    "mcp_server.py": "MCP, on {:,} messages",
}

if __name__ == "__main__":
    for rows in map(int, sys.argv[1:] or [1_000, 100_000, 1_000_000]):
        for script, title in SCRIPTS.items():
            print(f"\n# {title.format(rows)}", flush=True)
            subprocess.run([sys.executable, Path(__file__).with_name(script), str(rows)], check=True)
