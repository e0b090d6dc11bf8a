/* One frame's points and loops, on a canvas. */
/* global DATA, NO_CLUSTER, PALE, extent, isNotable, numberColour, shortNumber, standingBars, ticks, trackColour */
/* exported drawCloud, fitCanvas, heat, strokeLines */

/* From pale yellow to dark red, darkening all the way. */
function heat(unbounded) {
  const share = Math.min(Math.max(unbounded || 0, 0), 1);
  const stops = [[254, 217, 118], [240, 90, 40], [110, 0, 40]];
  const low = share > 0.5 ? 1 : 0;
  return `rgb(${stops[low].map((part, k) => Math.round(part + (2 * share - low) * (stops[low + 1][k] - part)))})`;
}

/* Clears it, with a pixel for each of the screen's. */
function fitCanvas(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineCap = "round";
  context.font = "11px system-ui, sans-serif";
  return { context, width, height };
}

function strokeLines(context, lines, colour, width) {
  context.beginPath();
  for (const [from, to] of lines) {
    context.moveTo(...from);
    context.lineTo(...to);
  }
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/* `place` takes a position along the view's three axes to the canvas, at one scale along each. */
function project(frame, view, width, height) {
  const axes = view.axes.map((k) => {
    const values = frame.positions[k] || new Float64Array(frame.clusters.length);
    const [low, high] = view.zoomed || !DATA.axes[k] ? extent(values) : [DATA.axes[k].low, DATA.axes[k].high];
    return { values, middle: (low + high) / 2, span: high - low };
  });
  const turned = view.yaw !== 0 || view.pitch !== 0;
  const spans = turned ? Array(2).fill((frame.cell ? 1.6 : 1.2) * Math.max(...axes.map((axis) => axis.span))) : axes.map((axis) => axis.span);
  const fit = Math.min((width - 40) / spans[0], (height - 50) / spans[1]);
  const scale = Number.isFinite(fit) && fit > 0 ? fit : 1;
  const place = (position) => {
    const [x, y, z] = axes.map((axis, k) => scale * (position[k] - axis.middle));
    const depth = z * Math.cos(view.yaw) - x * Math.sin(view.yaw);
    return [width / 2 + x * Math.cos(view.yaw) + z * Math.sin(view.yaw),
      height / 2 - 8 - y * Math.cos(view.pitch) + depth * Math.sin(view.pitch)];
  };
  return { place, scale, places: Array.from(frame.clusters, (_, i) => place(axes.map((axis) => axis.values[i]))) };
}

/* Lines along an edge lie on a face only if space repeats along another that is in sight. */
function cellLines({ corner, edges, repeats }, view, place) {
  const cornerAt = (number) => place(view.axes.map((axis) =>
    edges.reduce((sum, edge, k) => sum + (number >> k & 1) * edge[axis], corner[axis])));
  const isInSight = (k) => String(cornerAt(0)) !== String(cornerAt(1 << k));
  const drawn = [0, 1, 2].filter((k) => repeats.some((flag, other) => flag && other !== k && isInSight(other)));
  return drawn.flatMap((k) => [0, 1, 2, 3, 4, 5, 6, 7].filter((number) => !(number >> k & 1))
    .map((number) => [cornerAt(number), cornerAt(number | 1 << k)]));
}

/* Loops of noise would make a scribble, so each is drawn only while it is pointed at. */
function drawLoops(context, frame, places, view) {
  const standing = standingBars(DATA.frames[frame.number], frame.number).map((bar) => bar[2]);
  for (const [cycle, bar] of [...frame.bars.entries()].reverse()) {
    const [lit, notable] = [cycle === view.lit, isNotable(bar.track)];
    const lines = [];
    for (let i = 0; (lit || notable || standing.includes(bar.track)) && i < frame.edges.length; i += 3) {
      if (frame.edges[i] === cycle) {
        lines.push([places[frame.edges[i + 1]], places[frame.edges[i + 2]]]);
      }
    }
    context.globalAlpha = !lit && (view.lit !== null || view.colouring !== "plain") ? 0.15 : 1;
    strokeLines(context, lines, lit ? "#1c2128" : trackColour(bar.track), lit ? 4 : notable ? 2.2 : 1.5);
  }
  context.globalAlpha = 1;
}

function drawPoints(context, frame, places, view) {
  const dot = (i, radius, colour) => {
    context.beginPath();
    context.arc(...places[i], radius, 0, 2 * Math.PI);
    context.fillStyle = colour;
    context.fill();
  };
  const colourOf = {
    plain: () => "#0072b2",
    cluster: (i) => (frame.clusters[i] === NO_CLUSTER ? PALE : numberColour(frame.clusters[i])),
    field: () => PALE,
  }[view.colouring];
  frame.points.forEach((i) => dot(i, frame.points.length > 600 ? 1.4 : 1.9, colourOf(i)));
  if (view.colouring === "field") {
    frame.points.filter((i) => frame.fieldShares[i] > 0).forEach((i) => dot(i, 3.6, heat(frame.fieldShares[i])));
  }
}

function drawScaleBar(context, scale, height) {
  const length = ticks([0, 110 / scale], 2)[1];
  context.fillStyle = "#5b6470";
  context.fillRect(10, height - 13, length * scale, 2);
  context.fillText(shortNumber(length), 16 + length * scale, height - 8);
}

function drawFieldKey(context, frame, width, height) {
  const text = shortNumber(frame.highestField, 2);
  const left = width - 76 - context.measureText(text).width;
  context.fillText("0", left - 10, height - 8);
  context.fillText(text, left + 65, height - 8);
  for (let i = 0; i < 60; i++) {
    context.fillStyle = heat(i / 59);
    context.fillRect(left + i, height - 17, 1.5, 10);
  }
}

function drawCloud(canvas, frame, view) {
  const { context, width, height } = fitCanvas(canvas);
  const { place, places, scale } = project(frame, view, width, height);
  if (frame.cell && view.axes.every((axis) => axis < 3)) {
    strokeLines(context, cellLines(frame.cell, view, place), "#5b6470", 1);
  }
  drawPoints(context, frame, places, view);
  drawLoops(context, frame, places, view);
  drawScaleBar(context, scale, height);
  if (view.colouring === "field") {
    drawFieldKey(context, frame, width, height);
  }
}
