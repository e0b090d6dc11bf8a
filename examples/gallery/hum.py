"""A signal begins to oscillate

One sensor records noise, and from 30 s on also a hum of 2.5 Hz. `signal=True` makes a point of a
few successive samples, and a frame of a window of such points. Noise is then a blob, and a cycle
is a loop.

topotip chooses the delay and the window, says what it chose, and dates the onset in the signal's
own time.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import topotip

random = np.random.default_rng(0)
time = np.arange(6000) / 100
voltage = (time > 30) * np.sin(2 * np.pi * 2.5 * time) + random.normal(0, 0.25, len(time))

result = topotip.run(pd.DataFrame({"time (s)": time, "voltage": voltage}), signal=True)
print(result)

onset = result.events.iloc[0]
figure, (above, below) = plt.subplots(2, sharex=True, figsize=(7, 4), layout="constrained")
above.plot(time, voltage, linewidth=0.3)
below.plot(result.curves["time"], result.curves["loops"], ".-")
for panel, name in ((above, "voltage"), (below, "loops")):
    panel.axvspan(onset["earliest"], onset["latest"], color="orange", alpha=0.4)
    panel.set_ylabel(name)
below.set_xlabel("time (s); a window is drawn at its last sample")
figure.savefig("hum.png")
