"""A swarm forms a mill

Three hundred swimmers circle their common centre and jostle at random. They speed up steadily,
and once they are too fast to turn tightly, the core of the swarm empties.

topotip dates the hole, and the blue line joins the very swimmers that lie on the loop around it.
"""

import numpy as np
import topotip

random = np.random.default_rng(0)
places = random.normal(size=(300, 2))

frames = []
for speed in np.linspace(0, 3, 50):
    for _ in range(100):
        distance = np.linalg.norm(places, axis=1, keepdims=True)
        outward = places / distance
        around = outward @ [[0, 1], [-1, 0]]
        velocity = speed * around + (speed**2 / (distance + 0.1) - distance) * outward
        places = places + 0.02 * velocity + random.normal(0, 0.1, places.shape)
    frames.append(places)

result = topotip.run(frames)
print(result)
result.plot_event(0).savefig("swarm.png")
