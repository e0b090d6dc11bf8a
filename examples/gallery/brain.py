"""A brain region changes between two scans

The phantom is a pair of fMRI scans and an atlas of seven regions. In the second scan, a lesion
has taken half of the signal from a part of one region. This needs the extra `topotip[fmri]`.

`regions` ranks the regions by their change, and `field_image` maps it voxel by voxel. `steps=0`
compares the two scans alone, with no frames reconstructed between them.
"""

import matplotlib.pyplot as plt
import numpy as np
import topotip

scans, atlas = topotip.simulate_stroke("phantom", force=True)
result = topotip.fmri(scans, atlas, steps=0)
print(result.regions.round(3).to_string(index=False))

field = result.field_image.get_fdata().squeeze()
height = np.argmax(field.sum(axis=(0, 1)))
images = {
    "first scan": topotip.read_scan(scans[0])[0],
    "second scan": topotip.read_scan(scans[1])[0],
    "where it changed": field,
}
figure, panels = plt.subplots(1, 3, figsize=(7, 2.7), layout="constrained")
for panel, (title, image) in zip(panels, images.items(), strict=True):
    colours = "inferno" if image is field else "gray"
    panel.imshow(image[:, :, height].T, origin="lower", cmap=colours)
    panel.set(title=title, xticks=[], yticks=[])
figure.savefig("brain.png")
