// Draws a game from the JSON in #content. Every text from a game goes in as a text node, never as markup.
"use strict";

const COLOURS = ["yellow", "blue", "green", "red", "purple"];
const DASHES = ["", "6 3", "2 3", "8 3 2 3"]; // so that the chart reads without colour
const MOST_ODDS = 6;
const LONG_CAPTION = 24; // letters, which need a wide card
const LARGE_PILE = 10; // cards on the table, which are folded away until they are asked for

let game = JSON.parse(document.getElementById("content").textContent);
let step = game.play ? game.frames.length - 1 : 0;
let viewer = 0; // a place in game.viewers
let isBusy = false;
const unfolded = new Set();

const byId = (id) => document.getElementById(id);
const lastStep = () => game.frames.length - 1;
const seatColour = (seat) => (seat === null || seat === undefined ? "" : `--seat: var(--seat-${seat})`);
const seatName = (seat) => `P${seat} · ${game.players[seat]}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const percent = (share) => `${Math.round(100 * share)}%`;
const faceOf = (name) => (Object.hasOwn(game.faces, name) ? game.faces[name] : null);
const mistakes = () => game.mistakes ?? game.play?.mistakes ?? [];
const maySee = (seat) => game.viewers[viewer] === null || game.viewers[viewer] === seat;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== "") element.setAttribute(name, value);
  }
  return fill(element, children);
}
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((each) => each || each === 0));
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Cards and panels

function colourOf(name) {
  const word = String(name).toLowerCase();
  if (COLOURS.includes(word)) return `var(--${word})`;
  const hue = [...word].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  return word === "police" ? "var(--grey)" : `hsl(${hue} 50% 45%)`;
}

function card(name, note, attributes = {}) {
  if (name === null) return html("div", { class: "card empty" }, html("small", {}, note));
  const face = faceOf(name) ?? { title: name };
  const hasCorner = face.corner !== null && face.corner !== undefined;
  const corner = hasCorner && html("span", { class: "corner", title: face.corner_name }, String(face.corner));
  return html(
    "button",
    {
      type: "button",
      style: face.colour ? `--colour: ${colourOf(face.colour)}` : "",
      title: face.text ?? "",
      click: () => closeUp(name, note),
      ...attributes,
      class: `card ${face.text || face.details?.length > LONG_CAPTION ? "wordy" : ""} ${attributes.class ?? ""}`,
    },
    (hasCorner || face.colour) && html("span", { class: "top" }, corner, face.colour && String(face.colour)),
    html("b", {}, face.title),
    face.details && html("small", {}, face.details),
    face.text && html("small", { class: "text" }, face.text),
    note && html("small", {}, html("i", {}, note)),
  );
}

function closeUp(name, note) {
  fill(byId("close-up-card"), card(name, note, { click: () => {}, tabindex: -1 }));
  byId("close-up").showModal();
}

function zone({ label, cards, hidden }, before, mayFold) {
  const old = before?.zones.find((each) => each.label === label)?.cards.map(([name]) => name) ?? [];
  const drawn = cards.map(([name, note]) => {
    const isNew = before && !old.includes(name);
    if (!isNew) old.splice(old.indexOf(name), 1);
    return card(name, note, { class: isNew ? "new" : "" });
  });
  const back = hidden > 0 && html("div", { class: "card back", title: `${hidden} face down` }, String(hidden));
  const pile = html("div", { class: "cards" }, drawn, back);
  if (!mayFold || cards.length <= LARGE_PILE) return html("div", { class: "zone" }, html("h3", {}, label), pile);
  const toggle = (event) => unfolded[event.target.open ? "add" : "delete"](label);
  const title = html("summary", {}, html("h3", {}, `${label}, ${cards.length + hidden} cards`));
  return html("details", { class: "zone", open: unfolded.has(label) && "open", toggle }, title, pile);
}

function panel({ facts, zones }, before, mayFold = false) {
  const fact = ([label, value]) => html("li", { class: value ? "" : "so" }, label, value && [" ", html("b", {}, value)]);
  const shown = zones.filter((each) => each.cards.length || each.hidden);
  return [
    html("ul", { class: "facts" }, facts.map(fact)),
    html("div", { class: "zones" }, shown.map((each) => zone(each, before, mayFold))),
  ];
}

function actingSeat() {
  if (game.play?.options && step === lastStep()) return game.play.seat;
  const frame = game.frames[step];
  if (frame.choice && maySee(frame.choice.seat)) return frame.choice.seat;
  return frame.lines[viewer].find(([, , seat]) => seat !== null)?.[2];
}

function drawBoard() {
  const panelsAt = (number) => game.frames[number]?.scenes[viewer].map((each) => game.panels[each]) ?? [];
  const [table, ...seats] = panelsAt(step);
  const before = panelsAt(step - 1);
  const acting = actingSeat();
  fill(byId("table"), panel(table, before[0], true)).hidden = !table.facts.length && !table.zones.length;
  const drawn = seats.map((own, seat) =>
    html(
      "section",
      { class: `seat ${seat === acting ? "acting" : ""}`, style: seatColour(seat) },
      html("h2", {}, seatName(seat)),
      seat === acting && html("span", { class: "badge" }, game.play?.seat === seat ? "your turn" : "their turn"),
      panel(own, before[seat + 1]),
    ),
  );
  fill(byId("seats"), drawn);
}

function drawEnding() {
  const box = byId("ending");
  box.hidden = !game.ending || step < lastStep();
  if (box.hidden) return;
  const { result, scores, winners, parts } = game.ending;
  const row = (label, points, kind = "") => html("tr", { class: kind }, html("td", {}, label), html("td", {}, String(points)));
  const sum = (score, seat) =>
    html(
      "table",
      { style: seatColour(seat) },
      html("caption", {}, seatName(seat), winners.includes(seat) && " ★"),
      parts[seat].map(([label, points]) => row(label, points)),
      row("score", score, "total"),
    );
  fill(box, html("h2", {}, result), html("div", { class: "sums" }, scores.map(sum)));
}

// The story, the choices and the chances

function writeStory() {
  const items = game.frames.flatMap((frame, number) => {
    const item = (text, kind, seat) =>
      html("li", { class: kind, style: seatColour(seat), "data-step": number, click: () => goTo(number) }, text);
    const marks = mistakes().filter((each) => each.frame === number && maySee(each.seat));
    return [
      marks.map((each) => item(`?? ${capital(each.text)}`, "mistake", each.seat)),
      frame.lines[viewer].map(([text, isHeading, seat]) => item(text, isHeading ? "heading" : "", seat)),
    ];
  });
  fill(byId("story"), items);
}

function markStory() {
  const story = byId("story");
  let latest = null;
  for (const item of story.children) {
    const number = Number(item.dataset.step);
    item.hidden = number > step;
    item.classList.toggle("current", game.play && step === lastStep() ? number >= lastOwnStep() : number === step);
    if (!item.hidden) latest = item;
  }
  story.scrollTop = story.scrollHeight;
  const now = game.frames[step].lines[viewer].map(([text]) => text).join(" ") || latest?.textContent;
  fill(byId("now"), now || " ");
}

const lastOwnStep = () => Math.max(game.frames.findLastIndex((frame) => frame.choice), 0);

function drawChoice() {
  const box = byId("choice");
  const choice = game.frames[step].choice;
  box.hidden = Boolean(game.play);
  if (!choice?.options || !maySee(choice.seat)) {
    fill(box, html("h2", {}, "The choice"), html("p", { class: "faint" }, "There is none to show at this step."));
    return;
  }
  const ranked = choice.options.toSorted((one, other) => (other[1] ?? other[2]) - (one[1] ?? one[2]));
  const shown = ranked.filter(([, , isChosen], place) => isChosen || place < MOST_ODDS);
  const row = ([words, share, isChosen]) => [
    html("span", { class: isChosen ? "chosen" : "" }, isChosen ? `▸ ${words}` : words),
    html("span", { class: "bar", style: `width: ${percent(share ?? 0)}` }),
    html("span", { class: "share" }, share === null ? "" : percent(share)),
  ];
  const verdict = mistakes().find((each) => each.frame === step);
  fill(
    box,
    html("h2", {}, `P${choice.seat}'s choice: ${choice.decision} `, html("span", { class: "faint" }, `#${choice.number}`)),
    html("div", { class: "odds", style: seatColour(choice.seat) }, shown.map(row)),
    ranked.length > shown.length && html("p", { class: "faint" }, `and ${ranked.length - shown.length} more`),
    choice.why && html("p", { class: "faint" }, `Its reason: ${choice.why}`),
    verdict && html("p", { class: "verdict" }, `A mistake: ${verdict.text}`),
  );
}

function drawChances() {
  const box = byId("chances");
  box.hidden = !game.chances?.points.length;
  if (box.hidden) return;
  const { points, is_rate: isRate } = game.chances;
  const [width, height, left, right, top, bottom] = [370, 170, 34, 24, 14, 20];
  const low = isRate ? 0 : Math.floor(Math.min(...points.map((each) => each[3])));
  const high = isRate ? 1 : Math.ceil(Math.max(...points.map((each) => each[4]), low + 1));
  const x = (number) => left + ((width - left - right) * number) / Math.max(lastStep(), 1);
  const y = (value) => height - bottom - ((height - top - bottom) * (value - low)) / (high - low);
  const line = (x1, y1, x2, y2, stroke) => svg("line", { x1, y1, x2, y2, stroke });
  const label = (text, x, y, anchor, style = "") => svg("text", { x, y, "text-anchor": anchor, style }, text);
  const levels = [low, (low + high) / 2, high].map((value) => [
    line(left, y(value), width - right, y(value), "var(--rule)"),
    label(isRate ? percent(value) : String(value), left - 4, y(value) + 4, "end"),
  ]);
  const starts = roundStarts();
  const rounds = starts
    .filter((_, place) => place % Math.ceil(starts.length / 12) === 0)
    .map((number) => game.frames[number].round > 0 && label(String(game.frames[number].round), x(number), height - 5, "middle"));
  const bands = game.turning_points.map(({ start, stop }, place) => [
    svg("rect", { x: x(start), y: top, width: x(stop) - x(start), height: height - top - bottom, fill: "var(--mark)" }),
    label("ABC"[place], (x(start) + x(stop)) / 2, top - 3, "middle"),
  ]);
  const labelled = [];
  const curves = game.players.map((_, seat) => {
    const own = points.filter((each) => each[0] === seat);
    if (!own.length) return null;
    const path = (list, column) => list.map((each) => `${x(each[1])},${y(each[column])}`).join(" ");
    const colour = `var(--seat-${seat})`;
    let level = y(own.at(-1)[2]) + 4;
    while (labelled.some((other) => Math.abs(other - level) < 10)) level -= 10;
    labelled.push(level);
    return [
      svg("polygon", { points: `${path(own, 3)} ${path(own.toReversed(), 4)}`, fill: colour, opacity: 0.2 }),
      svg("polyline", { points: path(own, 2), fill: "none", stroke: colour, "stroke-width": 2, "stroke-dasharray": DASHES[seat % 4] }),
      own.map((each) => svg("circle", { cx: x(each[1]), cy: y(each[2]), r: 2, fill: colour })),
      label(`P${seat}`, width - right + 4, level, "start", `fill: ${colour}; font-weight: 700`),
    ];
  });
  const seek = (event) => {
    const { x: start, width: drawn } = event.currentTarget.getBoundingClientRect();
    goTo(Math.round(((((event.clientX - start) * width) / drawn - left) / (width - left - right)) * lastStep()));
  };
  const title = `${isRate ? "Chance to win" : "Expected score"}${starts.length > 1 ? ", by round" : ""}`;
  const cursor = line(x(step), top, x(step), height - bottom, "var(--ink)");
  const chart = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title, click: seek }, bands, levels, rounds, curves, cursor);
  fill(box, html("h2", {}, title), chart);
}

function listMoments() {
  const moment = ({ frame, seat }, text) => html("button", { class: "moment", style: seatColour(seat), click: () => goTo(frame) }, text);
  const turns = (game.turning_points ?? []).map((each, place) => moment(each, `${"ABC"[place]}. ${each.text}`));
  const slips = mistakes().map((each) => moment(each, each.text));
  const titled = (title, items) => items.length > 0 && [html("h2", {}, title), items];
  fill(byId("moments"), titled("Turning points", turns), titled("Mistakes", slips)).hidden = !turns.length && !slips.length;
}

// Playing

async function send(order) {
  if (isBusy) return;
  isBusy = true;
  byId("turn").setAttribute("aria-busy", "true");
  if (order.do === "hint" || order.do === "review") fill(byId("method"), "Playing it out…");
  try {
    const answer = await fetch(location.pathname, { method: "POST", body: JSON.stringify({ ...order, version: game.play.version }) });
    game = await answer.json();
    step = lastStep();
    drawAll();
    if (order.do === "quit") fill(byId("turn"), html("h2", {}, "The game is closed."));
    byId("turn").querySelector("button")?.focus({ preventScroll: true });
  } catch {
    fill(byId("method"), "The game did not answer. See the terminal in which it runs.");
  }
  isBusy = false;
  byId("turn").removeAttribute("aria-busy");
}

function drawTurn() {
  const { question, options, hints, method, can_undo: canUndo } = game.play;
  const tool = (label, isOn, order) => html("button", { class: "plain", disabled: !isOn && "disabled", click: () => send({ do: order }) }, label);
  const option = ([action, name, words], place) => {
    const attributes = { click: () => send({ do: "choose", action }), "aria-keyshortcuts": place < 9 && String(place + 1) };
    return faceOf(name) ? card(name, "", attributes) : html("button", { class: "plain", ...attributes }, capital(words));
  };
  fill(
    byId("turn"),
    html("h2", {}, options ? "Your choice" : "The game is over"),
    options && [html("p", {}, question), html("div", { id: "options" }, options.map(option))],
    hints && html("ol", { id: "hints" }, hints.map(([, text]) => html("li", {}, capital(text)))),
    html("p", { id: "method", class: "faint" }, method),
    html(
      "div",
      { class: "tools" },
      options ? tool("Hint", true, "hint") : tool("Review my choices", true, "review"),
      tool("Undo", canUndo, "undo"),
      tool("Quit", true, "quit"),
    ),
  ).hidden = false;
}

// Moving through the game

function roundStarts() {
  return [...game.frames.keys()].filter((number) => !number || game.frames[number].round !== game.frames[number - 1].round);
}

function goTo(number) {
  step = Math.min(Math.max(number, 0), lastStep());
  Object.assign(byId("slider"), { max: lastStep(), value: step });
  byId("slider").setAttribute("aria-valuetext", `Step ${step} of ${lastStep()}`);
  for (const draw of [drawBoard, drawEnding, markStory, drawChoice, drawChances]) draw();
}

function drawAll() {
  writeStory();
  listMoments();
  if (game.play) drawTurn();
  goTo(step);
}

const MOVES = {
  back: () => goTo(step - 1),
  forward: () => goTo(step + 1),
  "last-round": () => goTo(roundStarts().findLast((each) => each < step) ?? 0),
  "next-round": () => goTo(roundStarts().find((each) => each > step) ?? lastStep()),
};
const KEYS = {
  ArrowLeft: MOVES.back,
  ArrowRight: MOVES.forward,
  PageUp: MOVES["last-round"],
  PageDown: MOVES["next-round"],
  Home: () => goTo(0),
  End: () => goTo(lastStep()),
};

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("select, dialog")) return;
  const option = /^[1-9]$/.test(event.key) && byId("options")?.children[event.key - 1];
  if (!option && !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  if (option) option.click();
  else KEYS[event.key]();
}

function start() {
  fill(byId("title"), game.title);
  fill(byId("subtitle"), game.subtitle);
  fill(byId("notes"), game.notes.map((each) => html("p", {}, each)));
  fill(byId("viewer"), game.viewers.map((seat) => html("option", {}, seat === null ? "everyone" : seatName(seat))));
  byId("viewing").hidden = game.viewers.length < 2;
  document.body.classList.toggle("playing", Boolean(game.play));
  byId("viewer").addEventListener("change", (event) => {
    viewer = event.target.selectedIndex;
    drawAll();
  });
  byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
  for (const [id, move] of Object.entries(MOVES)) byId(id).addEventListener("click", move);
  document.addEventListener("keydown", onKey);
  drawAll();
}

start();
