/* What runs along the whole series besides its curves: the signal, the states and the warning. */
/* global DATA, TIMES, byId, element, numberColour, timeChart, traceCurve, unpackColumns, widened */
/* exported drawSignal, drawStates, drawWarning */

/* A signal begins before its first frame. */
const WHOLE_TIME = DATA.signal.length
  ? [Math.min(DATA.signal[0].times[0], TIMES[0]), Math.max(DATA.signal[0].times[1], TIMES[TIMES.length - 1])]
  : [TIMES[0], TIMES[TIMES.length - 1]];

/* Through each stretch's least and greatest sample. In a gap, the least is the greater. */
function signalPath(plot, channel) {
  const [times, lows, highs] = unpackColumns(channel.stretches, [channel.times, channel.values, channel.values]);
  const isSampled = (i) => lows[i] <= highs[i];
  return Array.from(times, (time, i) => (isSampled(i)
    ? `${isSampled(i - 1) ? "L" : "M"}${plot.x(time).toFixed(1)} ${plot.y(lows[i]).toFixed(1)}V${plot.y(highs[i]).toFixed(1)}` : "")).join("");
}

/* Without windows each file is a frame, and its signal lies in the unit of time before that. */
function windowStart(number) {
  return DATA.run.settings.window || DATA.run.settings.signal ? DATA.frames[number].start : TIMES[number] - 1;
}

/* Returns the function that moves its cursor and its window. */
function drawChannel(container, channel, page) {
  const plot = timeChart(container, DATA.signal.length > 2 ? 90 : 120, widened(channel.values), page, WHOLE_TIME);
  const shade = plot.add("rect", { class: "window", y: plot.top, height: plot.bottom - plot.top });
  plot.add("path", { class: "signal", d: signalPath(plot, channel) });
  return (number) => {
    const start = plot.x(DATA.curves.observed[number] ? windowStart(number) : TIMES[number]);
    shade.setAttribute("x", start);
    shade.setAttribute("width", plot.x(TIMES[number]) - start);
    plot.moveCursor(number);
  };
}

function drawSignal(page) {
  const plots = DATA.signal.map(() => element("div", {}));
  byId("signal").hidden = plots.length === 0;
  byId("channels").replaceChildren(...DATA.signal.flatMap(({ name }, k) => [element("h3", {}, name), plots[k]]));
  return DATA.signal.map((channel, k) => drawChannel(plots[k], channel, page));
}

function stretchesOfState() {
  const stretches = [];
  (DATA.curves.state || []).forEach((state, i, all) => {
    if (state !== "" && state !== all[i - 1]) {
      stretches.push({ state, first: i });
    }
    if (state !== "") {
      stretches[stretches.length - 1].last = i;
    }
  });
  return stretches;
}

function drawStates(page) {
  const stretches = stretchesOfState();
  byId("states").hidden = !stretches.some(({ state }) => state > 0);
  if (byId("states").hidden) {
    return [];
  }
  const plot = timeChart(byId("states-strip"), 62, null, page, WHOLE_TIME);
  for (const { state, first, last } of stretches) {
    const [left, right] = [plot.x(TIMES[first]), plot.x(TIMES[last])].map((x, end) => x + (first === last ? 7 : 1) * (2 * end - 1));
    plot.add("rect", { class: "state", x: left, y: plot.top, width: right - left, height: plot.bottom - plot.top, fill: numberColour(state) });
    if (right - left >= 12) {
      plot.add("text", { class: "dark", x: (left + right) / 2, y: plot.bottom - 8, "text-anchor": "middle" }, right - left > 55 ? `state ${state}` : state);
    }
  }
  return [plot.moveCursor];
}

const [ALARM_WARNING, FIRST_WARNED_FRAME] = [3, 6];

function drawWarning(page) {
  const { warning, alarm, observed } = DATA.curves;
  byId("warning-card").hidden = observed.filter(Boolean).length < FIRST_WARNED_FRAME;
  const plot = timeChart(byId("warning"), 120, widened([0, 2 * ALARM_WARNING]), page);
  plot.add("path", { class: "level", d: `M${plot.left} ${plot.y(ALARM_WARNING)}H${plot.right}` });
  traceCurve(plot, "warning");
  const alarms = TIMES.map((time, i) => (alarm[i] && observed[i] ? `M${plot.x(time).toFixed(1)} ${plot.y(warning[i]).toFixed(1)}h0` : ""));
  plot.add("path", { class: "alarm", d: alarms.join("") });
  const count = alarms.filter(Boolean).length;
  byId("alarms").textContent = count ? `${count} alarm${count > 1 ? "s" : ""}` : "no alarm";
  return plot.moveCursor;
}
