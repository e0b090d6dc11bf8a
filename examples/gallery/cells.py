"""Cells branch into two fates

Each day, 300 new cells are measured in eight genes. Around day 10 they part into two fates, which
differ in `gene_3` and, half as much, in `gene_6`. No cell is seen twice, so there are no ids.

topotip dates the split, colours the two groups, and names the genes that drove it. A gene means
the same on every day, so `fixed_axes=True` lets a shift of the whole population count too.
"""

import numpy as np
import pandas as pd
import topotip

random = np.random.default_rng(0)
genes = [f"gene_{number}" for number in range(1, 9)]

days = []
for day in range(20):
    cells = pd.DataFrame(random.normal(size=(300, 8)), columns=genes)
    parting = random.choice([-1, 1], 300) / (1 + np.exp(2 * (10 - day)))
    cells["gene_3"] += 3 * parting
    cells["gene_6"] += 1.5 * parting
    days.append(cells.assign(day=day))

result = topotip.run(pd.concat(days), time="day", fixed_axes=True)
print(result)
result.plot_event(0).savefig("cells.png")
