// The editor of beads. An edit is the list of cuts on show: pairs of sentence positions.
import { _, clamp, classes, h, inLanguage, percent, same, sideways } from "./parts.js";
import { advance, api, edit, manner, open, opinions, save, setup, state, tell } from "./session.js";

let side = 1; // whose sentences the keys move
const cuts = () => state.edits.cuts ?? state.item.cuts;
const between = (k, start, end) => state.item.sides[k].sentences.filter(({ position }) => start[k] <= position && position < end[k]);
const held = (k, at = state.place) => between(k, cuts()[at], cuts()[at + 1]);
const storedAt = (start, end) => state.item.cuts.findIndex((cut, at) => same([cut, state.item.cuts[at + 1]], [start, end]));
const withSide = (cut, k, position) => cut.with(k, position);

export function draw() {
  state.place = clamp(state.place, cuts().length - 1);
  const { item } = state;
  const rows = cuts().slice(1).map((end, at) => {
    const stored = storedAt(cuts()[at], end);
    const mark = stored < 0 ? "✎" : item.origins[stored] === "machine" ? percent(item.confidence[stored]) : "✓";
    const cells = item.sides.map((own, k) => h("td", { className: classes(k === side && "aimed"), act: () => ([state.place, side] = [at, k]) },
      held(k, at).map(({ text }) => h("p", { className: "prose", ...inLanguage(own) }, text))));
    return h("tr", { className: classes(at === state.place && "current") }, cells, h("td", { className: "help" }, mark));
  });
  return [h("table", { className: "beads" }, rows)];
}

// Puts these cuts in the place of `count` from `at`, and keeps the ladder rising.
function replace(at, count, ...middle) {
  const all = cuts().toSpliced(at, count, ...middle);
  edit({ cuts: all.filter((cut, number) => !same(cut, all[number - 1])) });
}

const afterFirst = (k) => held(k)[1]?.position ?? cuts()[state.place + 1][k];
const isLast = () => state.place >= cuts().length - 2;

function moveUp() {
  if (state.place && held(side).length) replace(state.place, 1, withSide(cuts()[state.place], side, afterFirst(side)));
}

function moveDown() {
  const own = held(side), start = cuts()[state.place];
  if (own.length && !isLast()) replace(state.place + 1, 1, withSide(cuts()[state.place + 1], side, own.length > 1 ? own.at(-1).position : start[side]));
}

function takeStretch(stretch) {
  const isBefore = (a, b) => a[0] <= b[0] && a[1] <= b[1];
  const before = cuts().filter((cut) => isBefore(cut, stretch[0]) && !same(cut, stretch[0]));
  edit({ cuts: [...before, ...stretch, ...cuts().filter((cut) => isBefore(stretch.at(-1), cut) && !same(cut, stretch.at(-1)))] });
  state.place = before.length;
}

export const next = () => (isLast() ? null : aimAt([...held(0, state.place + 1), ...held(1, state.place + 1)][0].id));

// The bead in hand is saved, with every other that was changed, and those between.
async function store(realign = false) {
  const { item } = state, all = cuts();
  const changed = all.slice(1).flatMap((end, at) => (at === state.place || storedAt(all[at], end) < 0 ? [at] : []));
  const later = all[changed.at(-1) + 2] ? [0, 1].flatMap((k) => held(k, changed.at(-1) + 1))[0].id : null;
  const body = { version: item.ladder_version, cuts: all.slice(changed[0], changed.at(-1) + 2), realign, ...manner() };
  await save(`documents/${item.sides[1].document}/alignment/`, body);
  return later;
}

// The next bead may start on either side, so its sentence says which document is the other.
function aimAt(id) {
  const { item } = state;
  if (id) item.other_document = item.sides[Number(item.sides[0].sentences.some((sentence) => sentence.id === id))].document;
  return id;
}

async function realign() {
  const later = await store(true);
  state.edits = {};
  tell(_("Aligning the rest…"), [], "notice");
  const isRunning = ({ work, state: own }) => work === state.item.work && ["queued", "running"].includes(own);
  for (let turn = 0; turn < 120 && (await api(`projects/${setup.project}/jobs/?kind=beads`)).results.some(isRunning); turn++) {
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
  tell();
  await advance(false, aimAt(later));
}

async function move(step) {
  state.place = clamp(state.place + step, cuts().length - 1);
  const isAtEdge = [0, cuts().length - 2].includes(state.place);
  if (isAtEdge && !state.edits.cuts && !state.item.task) await open(aimAt([...held(0), ...held(1)][0].id));
}

export function commands() {
  const { place } = state;
  return [
    ["Enter", _("Confirm"), async () => advance(false, aimAt(await store()))],
    ["ArrowUp", "", () => move(-1)],
    ["ArrowDown", "", () => move(1)],
    ...sideways({ direction: document.dir }, (step) => (side = clamp(side + step, 2))),
    ["m", _("Merge with the next"), () => isLast() || replace(place + 1, 1)],
    ["s", _("Split"), () => replace(place + 1, 0, [afterFirst(0), afterFirst(1)])],
    ["k", _("First sentence up"), moveUp],
    ["j", _("Last sentence down"), moveDown],
    ["x", _("Leave untranslated"), () => replace(place + 1, 0, withSide(cuts()[place], side, afterFirst(side)))],
    ["r", _("Realign from here"), realign],
    ...opinions(takeStretch),
  ];
}
