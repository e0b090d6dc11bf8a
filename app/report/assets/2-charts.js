/* Everything drawn on axes: the curves and the persistence diagram. */
/* global DATA, TIMES, LANE_HEIGHT, NOUNS, drawEvents, element, nearestOf, placeEvents, shortNumber, timeText, trackColour */
/* exported chart, curveRange, drawCurve, drawDiagram, extent, ticks, timeChart, timeTicks, traceCurve, widened */

function extent(values) {
  return values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
}

function widened([low, high], share = 0.04) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  const margin = high - low > 1e-12 * size ? share * (high - low) : 0.05 * size || 1;
  return [low - margin, high + margin];
}

/* Round values in the range, at most `most` steps apart unless that leaves under two. */
function ticks([low, high], most, unit = 1) {
  const rough = (high - low) / unit / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = unit * power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step) - first + 1;
  return count < 2 && most < 8 ? ticks([low, high], most + 1, unit) : Array.from({ length: count }, (_, i) => (first + i) * step);
}

/* An empty chart that fills its container's width, with `x` and `y` to place values on it.
 * `yRange` is null where nothing runs upwards, and `above` is room to be left over it. */
function chart(container, height, xRange, yRange, xLabel, xTicks, above = 0) {
  const width = Math.max(container.clientWidth, 120);
  const [left, right, top, bottom] = [48, width - 8, 6 + above, height + above - 32];
  const x = (value) => left + (value - xRange[0]) / (xRange[1] - xRange[0]) * (right - left);
  const y = (value) => bottom - (value - yRange[0]) / (yRange[1] - yRange[0]) * (bottom - top);
  const svg = element("svg", { width, height: height + above });
  const add = (tag, attributes, ...children) => svg.appendChild(element(tag, attributes, ...children));
  for (const value of yRange ? ticks(yRange, height > 200 ? 6 : 4) : []) {
    add("path", { class: "grid", d: `M${left} ${y(value)}H${right}` });
    add("text", { x: left - 5, y: y(value) + 4, "text-anchor": "end" }, shortNumber(value, 6));
  }
  let freeFrom = 0; /* a label that would run into the one before it is left out */
  for (const [value, text] of xTicks(right - left)) {
    const reach = 3.3 * text.length;
    const middle = Math.min(x(value), width - reach);
    add("path", { class: "grid", d: `M${x(value)} ${bottom}v4` });
    if (middle - reach >= freeFrom) {
      add("text", { x: middle, y: bottom + 15, "text-anchor": "middle" }, text);
      freeFrom = middle + reach + 3;
    }
  }
  add("text", { x: (left + right) / 2, y: bottom + 28, "text-anchor": "middle" }, xLabel);
  container.replaceChildren(svg);
  return { svg, add, x, y, left, right, top, bottom, valueAt: (pixel) => xRange[0] + (pixel - left) / (right - left) * (xRange[1] - xRange[0]) };
}

/* For `chart`: round times, and whole days where there are over three. */
function timeTicks(range) {
  const unit = DATA.curves.date && range[1] - range[0] > 3 * 86400 ? 86400 : 1;
  return (width) => ticks(range, width / (DATA.curves.date ? 130 : 50), unit).map((time) => [time, timeText(time)]);
}

/* A chart over time, with the events above it. Pressing on it chooses a frame. */
function timeChart(container, height, yRange, page, times = [TIMES[0], TIMES[TIMES.length - 1]]) {
  const range = widened(times);
  const draw = (above) => chart(container, height, range, yRange, DATA.timeName, timeTicks(range), above);
  const bars = placeEvents(draw(0).x, range, page.event);
  const plot = draw(LANE_HEIGHT * bars.reduce((most, bar) => Math.max(most, bar.lane + 1), 0));
  drawEvents(plot, bars, page);
  const cursor = plot.add("path", { class: "cursor", d: `M0 ${plot.top}V${plot.bottom}` });
  plot.svg.classList.add("timed");
  plot.svg.onpointerdown = plot.svg.onpointermove = (pointer) => {
    if (pointer.buttons) {
      page.choose(nearestOf(TIMES, plot.valueAt(pointer.clientX - plot.svg.getBoundingClientRect().left)));
    }
  };
  plot.moveCursor = (frame) => {
    cursor.setAttribute("transform", `translate(${plot.x(TIMES[frame])})`);
    cursor.setAttribute("visibility", TIMES[frame] < range[0] || TIMES[frame] > range[1] ? "hidden" : "visible");
  };
  return plot;
}

const ALL_ROWS = [0, TIMES.length - 1];

/* That holds a curve's rows from the first to the last, any band, and the further values. */
function curveRange(name, [first, last], further = []) {
  const floor = { clusters: [1, 2], loops: [0, 1], cavities: [0, 1] }[name] || [];
  const columns = [name, `${name}_low`, `${name}_high`].map((column) => (DATA.curves[column] || []).slice(first, last + 1));
  return extent(floor.concat(further, ...columns));
}

function traceCurve(plot, name, [first, last] = ALL_ROWS) {
  const [times, observed, converged, values, low, high] = ["time", "observed", "converged", name, `${name}_low`, `${name}_high`]
    .map((column) => DATA.curves[column] && DATA.curves[column].slice(first, last + 1));
  const places = (column) => column.map((value, i) => `${plot.x(times[i]).toFixed(1)} ${plot.y(value).toFixed(1)}`);
  const marks = (wanted, shape) => places(values).map((place, i) => (wanted(i) ? `M${place}${shape}` : "")).join("");
  const anyReconstructed = observed.includes(0);
  if (low) {
    plot.add("path", { class: "band", d: `M${places(high).concat(places(low).reverse()).join("L")}Z` });
  }
  plot.add("path", { class: anyReconstructed ? "curve reconstructed" : "curve", d: `M${places(values).join("L")}` });
  if (anyReconstructed || values.length < 8) {
    plot.add("path", { class: "observed", d: marks((i) => observed[i], "h0") });
  }
  if (converged.includes(0)) {
    plot.add("path", { class: "unconverged", d: marks((i) => !converged[i], "m-3 -3l6 6m0 -6l-6 6") });
  }
}

/* Returns the function that moves its cursor. */
function drawCurve(container, name, page) {
  const plot = timeChart(container, 125, widened(curveRange(name, ALL_ROWS)), page);
  traceCurve(plot, name);
  return plot.moveCursor;
}

const LATEST_DEATH = DATA.frames.reduce((most, frame) => Math.max(most, ...frame.bars.map((bar) => bar[1])), 0);

/* Calls `light` with a cycle's number while its dot is pointed at, and then with null. */
function drawDiagram(container, frame, zoomed, light) {
  const range = widened([0, zoomed ? Math.max(0, ...frame.bars.map((bar) => bar.death)) : LATEST_DEATH]);
  const plot = chart(container, 290, range, range, "birth", (width) =>
    ticks(range, width / 55).map((value) => [value, shortNumber(value)]));
  plot.add("text", { transform: `translate(9 ${(plot.top + plot.bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, "death");
  plot.add("path", { stroke: "#8a8f98", d: `M${plot.x(range[0])} ${plot.y(range[0])}L${plot.x(range[1])} ${plot.y(range[1])}` });
  for (const [cycle, bar] of [...frame.bars.entries()].reverse()) {
    const dot = plot.add("circle", {
      class: "bar", cx: plot.x(bar.birth), cy: plot.y(bar.death), r: 5, fill: trackColour(bar.track), tabindex: 0,
      "data-cycle": cycle, "aria-label": `${NOUNS[bar.dim]} from ${shortNumber(bar.birth)} to ${shortNumber(bar.death)}`,
    });
    dot.append(element("title", {}, dot.getAttribute("aria-label")));
    for (const [event, lit] of [["pointerenter", true], ["focus", true], ["pointerleave", false], ["blur", false]]) {
      dot.addEventListener(event, () => {
        dot.classList.toggle("lit", lit);
        light(lit ? cycle : null);
      });
    }
  }
}
