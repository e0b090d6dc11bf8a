/* Which loops matter, their colours, and their chart over time. */
/* global DATA, TIMES, EVENTS, SLATE, byId, extent, reworded, timeChart, widened */
/* exported drawTracks, isNotable, standingBars, trackColour */

/* The curves count the features that stand out from noise. Those are taken to be the bars that are
 * longest, both in themselves and against their birth. Of n clusters, one has no bar. */
function standingBars(frame, row) {
  const { clusters, loops, cavities } = DATA.curves;
  const weight = ([birth, death]) => (death - birth) * (birth > 0 ? Math.log(death / birth) : 1);
  return [clusters, loops, cavities].flatMap((counts, dim) => frame.bars.filter((bar) => bar[3] === dim)
    .sort((a, b) => weight(b) - weight(a)).slice(0, counts ? Math.max(Math.round(counts[row]) - (dim === 0), 0) : 0));
}

const OWN_TRACKS = [...new Set(EVENTS.map((event) => event.track).filter(Number.isInteger))];

function barsByTrack(bars) {
  const tracks = new Map();
  bars.forEach((bar) => tracks.set(bar[2], tracks.get(bar[2]) || []).get(bar[2]).push(bar));
  return tracks;
}

/* The events' own tracks, and then those that stand out in a few frames and in half of their own,
 * the most persistent first. */
const NOTABLE_TRACKS = (() => {
  const [standing, all] = [standingBars, (frame) => frame.bars].map((barsOf) => barsByTrack(DATA.frames.flatMap(barsOf)));
  const total = (track) => standing.get(track).reduce((sum, [birth, death]) => sum + death - birth, 0);
  const lasting = [...standing.keys()].filter((track) =>
    standing.get(track).length >= Math.max(Math.min(3, TIMES.length / 8), all.get(track).length / 2));
  return new Map([...new Set([...OWN_TRACKS, ...lasting.sort((a, b) => total(b) - total(a))])].map((track, place) => [track, place]));
})();

const TRACK_COLOURS = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288"];

function isNotable(track) {
  return NOTABLE_TRACKS.has(track);
}

/* Only the events' tracks go round the colours again. Other notable ones are dark, and noise grey. */
function trackColour(track) {
  const place = NOTABLE_TRACKS.get(track);
  if (place < Math.max(OWN_TRACKS.length, TRACK_COLOURS.length)) {
    return TRACK_COLOURS[place % TRACK_COLOURS.length];
  }
  return isNotable(track) ? SLATE : "#a6acb5";
}

/* One path per colour, since a long series has many tracks. */
function notablePaths(plot) {
  const paths = new Map([[SLATE, []]]);
  let previous = new Map();
  DATA.frames.forEach((frame, i) => {
    const current = new Map(frame.bars.filter((bar) => isNotable(bar[2])).map(([birth, death, track]) =>
      [track, `${plot.x(TIMES[i]).toFixed(1)} ${plot.y(death - birth).toFixed(1)}`]));
    for (const [track, place] of current) {
      const colour = trackColour(track);
      paths.set(colour, paths.get(colour) || []).get(colour).push(`M${previous.get(track) || place}L${place}`);
    }
    previous = current;
  });
  return [...paths].filter(([, pieces]) => pieces.length > 0);
}

function drawTracks(page) {
  const plot = timeChart(byId("tracks"), 160, widened([0, extent(DATA.curves.longest_bar)[1]]), page);
  const noise = DATA.frames.map((frame, i) => {
    const longest = Math.max(0, ...frame.bars.filter((bar) => !isNotable(bar[2])).map(([birth, death]) => death - birth));
    return `L${plot.x(TIMES[i]).toFixed(1)} ${plot.y(longest).toFixed(1)}`;
  });
  plot.add("path", { class: "noise", d: `M${plot.x(TIMES[0])} ${plot.y(0)}${noise.join("")}V${plot.y(0)}Z` });
  for (const [colour, pieces] of notablePaths(plot)) {
    plot.add("path", { class: colour === SLATE ? "track minor" : "track", stroke: colour, d: pieces.join("") });
  }
  byId("tracks-note").textContent = reworded(NOTABLE_TRACKS.size > 0
    ? "A line is the length of the bar of a loop that stands out or is an event's own. Grey is the longest of the rest."
    : "No loop stands out from noise for long. Grey is the length of the longest bar.");
  return plot.moveCursor;
}
