/* What the page says. */
/* global DATA, TIMES, EVENTS, NOUNS, byId, element, shortNumber, timeText */
/* exported leadingCurves, otherCurves, explanationOf, reworded, showText, writeEntries, writeHeader, writeKey, writeEvents, writeCommand */

const MAIN_CURVES = DATA.mainCurves;
const MORE_CURVES = DATA.moreCurves;

const MOMENTS = {
  mean: "The mean of this coordinate.",
  spread: "The standard deviation of this coordinate.",
  correlation: "The correlation of these two coordinates.",
  skew: "The mean product of these three, each standardised.",
};

const MOST_LEADING_CURVES = 6;

function explanationOf(name) {
  const text = MAIN_CURVES[name] || MORE_CURVES[name] || MOMENTS[name.split("_")[0]] || "";
  return text.startsWith("How many") ? text : reworded(text);
}

/* Those that the events rest on, and then the usual ones. */
function leadingCurves() {
  const evidence = [...new Set(EVENTS.map((event) => String(event.evidence)))].slice(0, MOST_LEADING_CURVES);
  return [...new Set([...evidence, ...Object.keys(MAIN_CURVES)])];
}

function otherCurves() {
  const moments = Object.keys(DATA.curves).filter((name) => /^(mean|spread|correlation|roughness|autocorrelation)_/.test(name));
  const leading = leadingCurves();
  return [...Object.keys(MORE_CURVES), ...moments.slice(0, 48)].filter((name) => !leading.includes(name));
}

/* The texts speak of loops, which in other dimensions are something else. */
function reworded(text) {
  const { dim } = DATA.run.settings;
  const one = dim.length > 1 ? "feature" : NOUNS[dim[0]];
  return text.replace(/\b(l)oop(s?)\b/gi, (_, initial, plural) => {
    const noun = plural ? `${one}s`.replace("ys", "ies") : one;
    return initial === "L" ? noun[0].toUpperCase() + noun.slice(1) : noun;
  });
}

function preparationNote() {
  const { settings, sampled_frames: sampled, dropped_rows: dropped, periodic } = DATA.run;
  return [
    sampled && `${sampled} sampled down to ${settings.max_points} points`,
    dropped && `${dropped} rows dropped`,
    DATA.run.command === "fmri" && "a research tool, and no clinical one",
    settings.embed === "umap" && "joint UMAP",
    settings.embed === "separate" && "separate UMAPs, whose randomness shows as change",
    settings.standardize && "standardised",
    periodic && "periodic box",
    settings.landmarks && `at most ${settings.landmarks} landmarks`,
    settings.distances && "distances, drawn by classical scaling",
    settings.threshold && `bars cut off at ${settings.threshold}`,
  ].filter(Boolean).map((note) => ` · ${note}`).join("");
}

function showText(id, text) {
  byId(id).textContent = text;
  byId(id).hidden = !text;
}

function writeHeader() {
  const { inputs, settings } = DATA.run;
  const names = inputs.length > 1 ? `${inputs[0]} to ${inputs[inputs.length - 1]}` : inputs[0];
  const [lead, ...others] = EVENTS;
  const unconverged = DATA.curves.converged.filter((flag) => !flag).length;
  document.title = `topotip: ${names}`;
  showText("source", `${names} · ${TIMES.length} frames, against the one at ${timeText(settings.reference === null ? TIMES[0] : settings.reference)}${preparationNote()}`);
  document.querySelectorAll(".worded").forEach((node) => node.replaceChildren(reworded(node.textContent)));
  const sentence = lead ? lead.sentence : "No event: no lasting change of shape beyond noise.";
  const [claim, chance = ""] = sentence.split(/(?=\(p [<=] [^()]*\)\.$)/); /* which is kept on one line */
  byId("finding").replaceChildren(DATA.name === null ? claim : `Group ${DATA.name}. ${claim}`, element("span", {}, chance));
  const more = others.length > 2 ? `${others.length} more events can be chosen below.` : others.map((event) => event.sentence).join(" ");
  showText("more-findings", more);
  const series = DATA.name === null ? DATA.run : DATA.run.groups.find((group) => group.name === DATA.name);
  showText("remarks", (series.remarks || []).join(" "));
  showText("unconverged", unconverged ? `${unconverged} of ${TIMES.length} frames did not converge. Do not rely on their distortions.` : "");
}

/* An entry is whether it is shown, and then its parts. */
function writeEntries(id, entries) {
  byId(id).replaceChildren(...entries.filter(([shown]) => shown).flatMap(([, ...parts]) => [element("span", {}, ...parts), " "]));
}

function writeKey() {
  const swatch = (kind) => element("i", { class: kind });
  const kinds = [...new Set(EVENTS.map((event) => `${event.kind} ${event.course}`))];
  const entries = [
    ...kinds.map((kind) => [true, swatch(kind), kind]),
    [EVENTS.length, swatch("shade"), "the chosen event"],
    [DATA.curves.geom_low, swatch("band"), "95% sampling band"],
    [DATA.curves.observed.includes(0), "● observed, - - reconstructed"],
    [DATA.curves.converged.includes(0), "× did not converge"],
    [true, "Press on a curve to go to a frame."],
  ];
  writeEntries("key", entries);
}

function writeEvents(page) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const rows = EVENTS.map((event) => {
    const line = row("td", [
      event.number, `${event.kind} ${event.course}`, `${event.sentence} ${event.location || ""}`, `${event.evidence} ${shortNumber(event.before)} to ${shortNumber(event.after)}`,
      shortNumber(event.effect, 2), event.indicators.replace(/ /g, ", "),
    ]);
    line.onclick = () => {
      page.chooseEvent(event);
      byId("evidence").scrollIntoView();
    };
    return line;
  });
  const header = row("th", ["event", "kind", "what happened", "evidence", "effect", "moved, earliest first"]);
  byId("events").replaceChildren(element("table", {}, element("thead", {}, header), element("tbody", {}, ...rows)));
  byId("events-section").hidden = EVENTS.length === 0;
}

/* Every setting is spelt out, so that the command outlives a change of defaults. */
function writeCommand() {
  const { inputs, column_options: columns, settings, version, command = "run" } = DATA.run;
  const quoted = (word) => {
    if (/\\x[0-9a-f]{2}/.test(word)) {
      return `$'${word.replace(/'|\\(?!x[0-9a-f]{2})/g, "\\$&")}'`; // the shell turns escapes back into bytes
    }
    return /^[\w./,:+=-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
  };
  const cell = (item) => (/[",]|^ | $/.test(item) ? `"${item.replace(/"/g, '""')}"` : item);
  const options = { ...columns, ...settings, ...(command === "fmri" && { reference: null }) };
  const parts = [["topotip", command], ...inputs.map((path) => [/^-./.test(path) ? `./${path}` : path])];
  for (const [name, value] of Object.entries(options)) {
    const unused = value === null || value === false || (value === 0 && ["keyframes", "bootstrap"].includes(name));
    if (!unused) {
      parts.push([`--${name.replace("_", "-")}`, ...(value === true ? [] : [Array.isArray(value) ? value.map(cell).join() : String(value)])]);
    }
  }
  parts.push(["-o", "results"]);
  byId("command").replaceChildren(...parts.flatMap((part) => [element("span", {}, part.map(quoted).join(" ")), " "]));
  showText("version", `topotip ${version}`);
  byId("copy").onclick = () => {
    getSelection().selectAllChildren(byId("command"));
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
}
