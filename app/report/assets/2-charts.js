/* Everything drawn on axes: the curves, the tracks and the persistence diagram. */
/* global DATA, TIMES, EVENTS, NOUNS, element, nearestFrame, shortNumber, timeText, trackColour */
/* exported drawCurve, drawTracks, drawDiagram, extent, ticks */

function extent(values) {
  return values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
}

function widened([low, high]) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  const margin = high - low > 1e-12 * size ? 0.04 * (high - low) : 0.05 * size || 1;
  return [low - margin, high + margin];
}

/* Round values in the range, at most `most` steps apart. */
function ticks([low, high], most, unit = 1) {
  const rough = (high - low) / unit / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = unit * power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/* An empty chart that fills its container's width, with `x` and `y` to place values on it. */
function chart(container, height, xRange, yRange, xLabel, xTicks) {
  const width = Math.max(container.clientWidth, 120);
  const [left, right, top, bottom] = [48, width - 8, 6, height - 32];
  const x = (value) => left + (value - xRange[0]) / (xRange[1] - xRange[0]) * (right - left);
  const y = (value) => bottom - (value - yRange[0]) / (yRange[1] - yRange[0]) * (bottom - top);
  const svg = element("svg", { width, height });
  const add = (tag, attributes, ...children) => svg.appendChild(element(tag, attributes, ...children));
  for (const value of ticks(yRange, height > 200 ? 6 : 4)) {
    add("path", { class: "grid", d: `M${left} ${y(value)}H${right}` });
    add("text", { x: left - 5, y: y(value) + 4, "text-anchor": "end" }, shortNumber(value, 6));
  }
  for (const [value, text] of xTicks(right - left)) {
    add("path", { class: "grid", d: `M${x(value)} ${bottom}v4` });
    add("text", { x: Math.min(x(value), width - 3.2 * text.length), y: bottom + 15, "text-anchor": "middle" }, text);
  }
  add("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, xLabel);
  container.replaceChildren(svg);
  return { svg, add, x, y, top, bottom, valueAt: (pixel) => xRange[0] + (pixel - left) / (right - left) * (xRange[1] - xRange[0]) };
}

/* A chart over time, with the events behind it. Pressing on it calls `choose` with a frame. */
function timeChart(container, height, yRange, choose) {
  const range = widened([TIMES[0], TIMES[TIMES.length - 1]]);
  const unit = DATA.curves.date && range[1] - range[0] > 3 * 86400 ? 86400 : 1;
  const plot = chart(container, height, range, yRange, DATA.timeName, (width) =>
    ticks(range, width / (DATA.curves.date ? 130 : 50), unit).map((time) => [time, timeText(time)]));
  for (const event of [...EVENTS].reverse()) {
    const [left, right] = [plot.x(event.earliest), plot.x(event.latest)];
    plot.add("rect", { class: event.kind, x: left, y: plot.top, width: right - left, height: plot.bottom - plot.top });
    if (event.kind === "topological") {
      plot.add("path", { class: "event-time", d: `M${plot.x(event.time)} ${plot.top}V${plot.bottom}` });
    }
  }
  const cursor = plot.add("path", { class: "cursor", d: `M0 ${plot.top}V${plot.bottom}` });
  plot.svg.classList.add("timed");
  plot.svg.onpointerdown = plot.svg.onpointermove = (pointer) => {
    if (pointer.buttons) {
      choose(nearestFrame(plot.valueAt(pointer.clientX - plot.svg.getBoundingClientRect().left)));
    }
  };
  plot.moveCursor = (frame) => cursor.setAttribute("transform", `translate(${plot.x(TIMES[frame])})`);
  return plot;
}

/* Returns the function that moves its cursor. */
function drawCurve(container, name, choose) {
  const { observed, converged, [name]: values, [`${name}_low`]: low, [`${name}_high`]: high } = DATA.curves;
  const floor = { clusters: [1, 2], loops: [0, 1], cavities: [0, 1], warning: [0, 4] }[name] || [];
  const plot = timeChart(container, 130, widened(extent(values.concat(low || [], high || [], floor))), choose);
  const places = (column) => column.map((value, i) => `${plot.x(TIMES[i]).toFixed(1)} ${plot.y(value).toFixed(1)}`);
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
  return plot.moveCursor;
}

const LONGEST_BAR = extent(DATA.curves.longest_bar)[1];
const LATEST_DEATH = DATA.frames.reduce((most, frame) => Math.max(most, ...frame.bars.map((bar) => bar[1])), 0);

/* One path per colour, since a long series has thousands of tracks. */
function drawTracks(container, choose) {
  const plot = timeChart(container, 160, widened([0, LONGEST_BAR]), choose);
  const paths = new Map([[trackColour(-1), []]]);
  let previous = new Map();
  DATA.frames.forEach((frame, i) => {
    const current = new Map(frame.bars.map(([birth, death, track]) =>
      [track, `${plot.x(TIMES[i]).toFixed(1)} ${plot.y(death - birth).toFixed(1)}`]));
    for (const [track, place] of current) {
      const colour = trackColour(track);
      paths.set(colour, paths.get(colour) || []).get(colour).push(`M${previous.get(track) || place}L${place}`);
    }
    previous = current;
  });
  for (const [colour, pieces] of paths) {
    plot.add("path", { class: "track", stroke: colour, opacity: colour === trackColour(-1) ? 0.55 : 1, d: pieces.join("") });
  }
  return plot.moveCursor;
}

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
