/* One frame's points and loops, on a canvas. */
/* global DATA, extent, shortNumber, ticks, trackColour */
/* exported drawCloud, heat */

/* From pale yellow to dark red, darkening all the way. */
function heat(share) {
  const stops = [[254, 217, 118], [240, 90, 40], [110, 0, 40]];
  const low = share > 0.5 ? 1 : 0;
  return `rgb(${stops[low].map((part, k) => Math.round(part + (2 * share - low) * (stops[low + 1][k] - part)))})`;
}

/* The points' places on the canvas, at one scale along every axis. */
function project(frame, view, width, height) {
  const axes = view.axes.map((k) => {
    const values = frame.positions[k] || new Float64Array(frame.field.length);
    const [low, high] = view.zoomed || !DATA.axes[k] ? extent(values) : [DATA.axes[k].low, DATA.axes[k].high];
    return { values, middle: (low + high) / 2, span: high - low };
  });
  const turned = view.yaw !== 0 || view.pitch !== 0;
  const spans = turned ? Array(2).fill(1.2 * Math.max(...axes.map((axis) => axis.span))) : axes.map((axis) => axis.span);
  const fit = Math.min((width - 40) / spans[0], (height - 50) / spans[1]);
  const scale = Number.isFinite(fit) && fit > 0 ? fit : 1;
  const places = Array.from(frame.field, (_, i) => {
    const [x, y, z] = axes.map((axis) => scale * (axis.values[i] - axis.middle));
    const depth = z * Math.cos(view.yaw) - x * Math.sin(view.yaw);
    return [width / 2 + x * Math.cos(view.yaw) + z * Math.sin(view.yaw),
      height / 2 - 8 - y * Math.cos(view.pitch) + depth * Math.sin(view.pitch)];
  });
  return { places, scale };
}

function drawLoops(context, frame, places, view) {
  const longest = Math.max(...frame.bars.map((bar) => bar.death - bar.birth));
  for (const [cycle, bar] of [...frame.bars.entries()].reverse()) {
    const lit = cycle === view.lit;
    const weight = (bar.death - bar.birth) / longest;
    context.beginPath();
    for (let i = 0; i < frame.edges.length; i += 3) {
      if (frame.edges[i] === cycle) {
        context.moveTo(...places[frame.edges[i + 1]]);
        context.lineTo(...places[frame.edges[i + 2]]);
      }
    }
    context.globalAlpha = lit ? 1 : view.lit !== null || view.byField ? 0.15 : 0.4 + 0.6 * weight;
    context.strokeStyle = lit ? "#1c2128" : trackColour(bar.track);
    context.lineWidth = lit ? 4 : 1 + 1.5 * weight;
    context.stroke();
  }
  context.globalAlpha = 1;
}

function drawPoints(context, frame, places, view) {
  const highest = extent(frame.field)[1];
  const dot = ([x, y], radius) => {
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  };
  context.beginPath();
  places.forEach((place) => dot(place, places.length > 600 ? 1.4 : 1.9));
  context.fillStyle = view.byField ? "#c4c8ce" : "#0072b2";
  context.fill();
  places.forEach((place, i) => {
    if (view.byField && frame.field[i] > 0) {
      context.beginPath();
      dot(place, 3.6);
      context.fillStyle = heat(frame.field[i] / highest);
      context.fill();
    }
  });
}

function drawKeys(context, frame, view, scale, width, height) {
  const length = ticks([0, 110 / scale], 2)[1];
  context.font = "11px system-ui, sans-serif";
  context.fillStyle = "#5b6470";
  context.fillRect(10, height - 13, length * scale, 2);
  context.fillText(shortNumber(length), 16 + length * scale, height - 8);
  if (view.byField) {
    const text = shortNumber(extent(frame.field)[1], 2);
    const left = width - 76 - context.measureText(text).width;
    context.fillText("0", left - 10, height - 8);
    context.fillText(text, left + 65, height - 8);
    for (let i = 0; i < 60; i++) {
      context.fillStyle = heat(i / 59);
      context.fillRect(left + i, height - 17, 1.5, 10);
    }
  }
}

function drawCloud(canvas, frame, view) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineCap = "round";
  const { places, scale } = project(frame, view, width, height);
  drawPoints(context, frame, places, view);
  drawLoops(context, frame, places, view);
  drawKeys(context, frame, view, scale, width, height);
}
