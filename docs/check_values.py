"""Value iteration on the table that `qgrid solve frozen-lake --transitions lake.json` writes."""

import json
from pathlib import Path

P = json.loads(Path("lake.json").read_text())
GAMMA = 0.99
v = [0.0] * len(P)
for _ in range(3000):
    v = [
        max(sum(p * (r + (0 if ends else GAMMA * v[s2])) for p, s2, r, ends in outcomes) for outcomes in P[s].values())
        for s in P
    ]
print(v[0])
