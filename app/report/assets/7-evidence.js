/* The chosen event: its curve, its two frames and its drivers. */
/* global DATA, TIMES, EVENTS, NOUNS, PALE, SLATE, NO_CLUSTER, byId, curveRange, element, explanationOf, fitCanvas, frameName, heat */
/* global numberColour, shortNumber, showText, strokeLines, ticks, timeChart, timeText, traceCurve, unpackColumns, unpackMarks, widened, writeEntries */
/* exported drawEvidence, offerEvents */

/* How many frames of the curve are shown on each side of the event. */
const CONTEXT = 60;

function offerEvents(page) {
  byId("evidence").hidden = EVENTS.length === 0;
  byId("event-choice").replaceChildren(...EVENTS.map((event) => {
    const button = element("button", { type: "button", title: event.sentence },
      element("b", { class: `${event.kind} ${event.course}` }, event.number), ` ${event.evidence}, ${event.course} at ${timeText(event.time, 3)}`);
    button.onclick = () => page.chooseEvent(event);
    return button;
  }));
}

/* Each label is at the end where the curve has the other level, and so is out of the way. */
function drawLevels(plot, event) {
  for (const [name, other, x, anchor] of [["before", "after", plot.right, "end"], ["after", "before", plot.left + 3, "start"]]) {
    const y = plot.y(event[name]);
    plot.add("path", { class: "level", d: `M${plot.left} ${y}H${plot.right}` });
    plot.add("text", { class: "dark haloed", x, y: y + (event[name] > event[other] ? -4 : 12), "text-anchor": anchor }, `${name} ${shortNumber(event[name])}`);
  }
}

function drawOwnCurve(event, page) {
  const name = String(event.evidence);
  const frames = event.scene.sides.map((side) => side.frame);
  const rows = [Math.max(frames[0] - CONTEXT, 0), Math.min(frames[1] + CONTEXT, TIMES.length - 1)];
  const values = widened(curveRange(name, rows, [event.before, event.after]), 0.12);
  const plot = timeChart(byId("own-curve"), 215, values, page, rows.map((row) => TIMES[row]));
  byId("own-name").textContent = name;
  byId("own-meaning").textContent = `${explanationOf(name)} The circles mark the two frames.`;
  traceCurve(plot, name, rows);
  drawLevels(plot, event);
  for (const frame of frames) {
    plot.add("circle", { class: "compared", cx: plot.x(TIMES[frame]), cy: plot.y(DATA.curves[name][frame]), r: 4 });
  }
  return plot.moveCursor;
}

function unpackSide(side) {
  const [x, y, marks] = unpackColumns(side.points, [side.across, side.up, [0, 65535]]);
  const { shares, clusters } = unpackMarks(marks);
  return Array.from(x, (_, i) => ({ x: x[i], y: y[i], share: shares[i], cluster: clusters[i], lit: i >= x.length - side.lit }));
}

function unpackSegments(words, side) {
  const [x0, y0, x1, y1] = unpackColumns(words, [side.across, side.up, side.across, side.up]);
  return Array.from(x0, (_, i) => [[x0[i], y0[i]], [x1[i], y1[i]]]);
}

function hasLitPoints(scene) {
  return scene.sides.some((side) => side.significant > 0);
}

function sceneColour(scene, point) {
  if (scene.clusterSide !== null) {
    return point.cluster === NO_CLUSTER ? PALE : numberColour(point.cluster);
  }
  if (point.lit) {
    return heat(point.share);
  }
  return hasLitPoints(scene) ? PALE : SLATE;
}

function drawScenePoints(context, scene, points, place, size) {
  context.strokeStyle = "#1c2128";
  context.lineWidth = 0.7;
  for (const point of points) {
    context.beginPath();
    context.arc(...place([point.x, point.y]), size * (hasLitPoints(scene) ? 1.5 + 2.5 * point.share : 2), 0, 2 * Math.PI);
    context.fillStyle = sceneColour(scene, point);
    context.fill();
    if (point.lit) {
      context.stroke();
    }
  }
}

/* `shown` is the range that the canvas holds along each axis. */
function drawSceneAxes(context, names, shown, place, [width, height]) {
  const [[left, bottom], [right, top]] = [0, 1].map((end) => place(shown.map((range) => range[end])));
  context.fillStyle = "#5b6470";
  context.textAlign = "center";
  const fits = (x) => place([x, 0])[0] + context.measureText(shortNumber(x, 6)).width / 2 <= width;
  ticks(shown[0], Math.max(width / 70, 2)).filter(fits).forEach((x) => context.fillText(shortNumber(x, 6), place([x, 0])[0], bottom + 13));
  context.fillText(names[0], (left + right) / 2, height - 3, right - left);
  context.save();
  context.rotate(-Math.PI / 2);
  (names[1] ? ticks(shown[1], Math.max(height / 70, 2)) : []).forEach((y) => context.fillText(shortNumber(y, 6), -place([0, y])[1], left - 4));
  context.fillText(names[1], -(top + bottom) / 2, 10, bottom - top);
  context.restore();
  context.strokeStyle = "#d9dde2";
  context.strokeRect(left, top, right - left, bottom - top);
}

/* A bare number would pass for a tick. */
function axisTitle(name) {
  return /^\d+$/.test(name) ? `coordinate ${name}` : name;
}

const AXIS_ROOM = 30;

/* The two sides' ranges are equally wide, so they get one scale. */
function drawSide(canvas, scene, side) {
  const { context, width, height } = fitCanvas(canvas);
  const room = [width, height].map((length) => Math.max(length - AXIS_ROOM - 1, 20));
  const span = Math.max(side.across[1] - side.across[0], side.up[1] - side.up[0]) || Math.abs(side.across[0]) || 1;
  const ranges = [side.across, side.up].map(([low, high]) => [low - span / 25, high + span / 25]);
  const scale = Math.min(...ranges.map(([low, high], k) => room[k] / (high - low)));
  const shown = ranges.map(([low, high], k) => [-1, 1].map((sign) => (low + high + sign * room[k] / scale) / 2));
  const place = ([x, y]) => [AXIS_ROOM + scale * (x - shown[0][0]), 1 + scale * (shown[1][1] - y)];
  drawSceneAxes(context, scene.axes.map(axisTitle), shown, place, [width, height]);
  const lines = (words) => unpackSegments(words, side).map((ends) => ends.map(place));
  const points = unpackSide(side);
  strokeLines(context, lines(side.outline), "#8a8f98", 1);
  drawScenePoints(context, scene, points, place, points.length > 600 || width < 220 ? 0.7 : 1);
  strokeLines(context, lines(side.loop), "#0072b2", 2);
}

function sideNote(side) {
  const [shown, all] = [unpackSide(side).length, DATA.curves.points[side.frame]];
  return `${side.significant ? `${side.significant} of ${all} points are significant` : `${all} points`}.${shown < all ? ` ${shown} are drawn.` : ""}`;
}

function writeSceneKey(event) {
  const { scene } = event;
  const swatch = (colour) => element("i", { style: `background: ${colour}` });
  const own = scene.sides.flatMap((side) => DATA.frames[side.frame].bars).find((bar) => bar[2] === event.track);
  const entries = [
    [hasLitPoints(scene), "Ringed points are significant, and larger ones have higher scores."],
    [hasLitPoints(scene) && scene.clusterSide === null, "score 0", element("i", { class: "heat" }), shortNumber(scene.highestScore, 2)],
    [scene.clusterSide !== null, "Colours tell each frame's clusters apart."],
    [scene.clusterSide !== null && Number.isInteger(event.cluster), swatch(numberColour(event.cluster)),
      `the event's own: cluster ${event.cluster} ${["before", "after"][scene.clusterSide]}`],
    [own, element("i", { class: "own-loop" }), `the event's own ${own && NOUNS[own[3]]}`],
  ];
  writeEntries("scene-key", entries);
}

function drawDrivers(drivers) {
  byId("drivers").replaceChildren(...drivers.flatMap(([name, share]) => [
    element("span", { title: name }, name),
    element("div", {}, element("i", { style: `width: ${100 * share}%` })),
    element("output", {}, `${Math.round(100 * share)}%`),
  ]));
}

/* Returns the functions that move its cursor. */
function drawEvidence(page) {
  const { event } = page;
  if (!event) {
    return [];
  }
  [...byId("event-choice").children].forEach((button, row) => button.setAttribute("aria-pressed", EVENTS[row] === event));
  showText("own-sentence", event === EVENTS[0] ? "" : event.sentence);
  showText("location", event.location || "");
  byId("drivers-card").hidden = event.scene.drivers.length < 2;
  drawDrivers(event.scene.drivers);
  event.scene.sides.forEach((side, k) => {
    const name = ["before", "after"][k];
    byId(`${name}-time`).textContent = frameName(side.frame);
    byId(`${name}-note`).textContent = sideNote(side);
    byId(name).onclick = () => page.choose(side.frame);
    drawSide(byId(name), event.scene, side);
  });
  writeSceneKey(event);
  return [drawOwnCurve(event, page)];
}
