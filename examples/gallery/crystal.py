"""A crystal melts

Atoms jitter about a triangular lattice in a periodic box. From step 20 on, a round patch of them
wanders freely. No loop or cluster comes or goes, but `order` falls at once.

The ringed atoms are those around which the cloud changed, and they outline the molten patch. A
LAMMPS, GRO or extended XYZ file brings its own box, and needs no `box=`.
"""

import numpy as np
import topotip

random = np.random.default_rng(0)
row, column = np.indices((20, 20)).reshape(2, -1)
sites = np.column_stack([column + row % 2 / 2, row * np.sqrt(3) / 2])
box = np.array([20, 10 * np.sqrt(3)])
in_patch = np.linalg.norm(sites - [12, 9], axis=1) < 5

frames = []
for step in range(40):
    jitter = np.where(in_patch & (step >= 20), 0.4, 0.05)
    frames.append((sites + random.normal(size=sites.shape) * jitter[:, None]) % box)

result = topotip.run(frames, box=box.tolist())
print(result)
result.plot_event(0).savefig("crystal.png")
