"""ClaSP's change points, with its defaults: lists of samples in, lists of points out, as JSON."""

import json
import sys

import numpy as np
from claspy.segmentation import BinaryClaSPSegmentation

found = [BinaryClaSPSegmentation().fit_predict(np.array(values)) for values in json.load(sys.stdin)]
json.dump([points.tolist() for points in found], sys.stdout)
