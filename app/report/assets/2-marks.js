/* The events, as marks above a chart over time. */
/* global EVENTS, element */
/* exported LANE_HEIGHT, drawEvents, placeEvents */

const [LANES, LANE_HEIGHT] = [3, 15];

/* Each event in the range gets a bar that holds its number, in the lowest lane where that meets no
 * other. `lane` is -1 where there is none. The chosen event always has one. */
function placeEvents(x, [start, end], chosen) {
  const lanes = Array.from({ length: LANES }, () => []);
  const shown = EVENTS.filter((event) => event.latest >= start && event.earliest <= end);
  const place = (event) => {
    const [from, to] = [x(Math.max(event.earliest, start)), x(Math.min(event.latest, end))];
    const width = Math.max(to - from - 2, 6 + 7 * String(event.number).length);
    const left = (from + to - width) / 2;
    const lane = lanes.findIndex((bars) => bars.every((bar) => bar.left + bar.width + 1 < left || left + width + 1 < bar.left));
    const bar = { event, from, to, left, width, lane };
    (lanes[lane] || []).push(bar);
    return bar;
  };
  const bars = shown.map(place);
  if (!bars.some((bar) => bar.event === chosen && bar.lane < 0)) {
    return bars;
  }
  lanes.forEach((taken) => taken.splice(0));
  return [chosen, ...shown.filter((event) => event !== chosen)].map(place);
}

/* A step has a filled bar and a line through the chart, and a drift a hollow bar. Only the chosen
 * event is shaded, so that neighbours stay apart, and the others' lines are cut short in a crowd. */
function drawEvents(plot, bars, page) {
  const isCrowded = plot.right - plot.left < 12 * bars.length;
  for (const { event, from, to, left, width, lane } of bars) {
    const kind = `${event.kind} ${event.course}`;
    const [top, middle] = [plot.top - LANE_HEIGHT * (lane + 1), plot.x(event.time)];
    if (event === page.event) {
      plot.add("rect", { class: "shade", x: from, y: plot.top, width: to - from, height: plot.bottom - plot.top });
    }
    if (event.course === "step" && middle >= from && middle <= to) {
      plot.add("path", { class: `event-time ${kind}`, d: `M${middle} ${plot.top - 2}V${isCrowded && event !== page.event ? plot.top + 3 : plot.bottom}` });
    }
    if (lane < 0) {
      plot.add("path", { class: `event-time ${kind}`, d: `M${from} ${plot.top}H${to}` });
      continue;
    }
    const mark = plot.add("g", { class: event === page.event ? "event chosen" : "event" }, element("title", {}, event.sentence),
      element("rect", { class: kind, x: left, y: top, width, height: LANE_HEIGHT - 2, rx: 2 }),
      element("text", { class: "dark", x: left + width / 2, y: top + 10.5, "text-anchor": "middle" }, event.number));
    mark.onpointerdown = (pointer) => pointer.stopPropagation();
    mark.onclick = () => page.chooseEvent(event);
  }
}
