// Pointing, pinning and the keyboard in the parallel reader.
import { card, showCard } from "./card.js";
import { latinKey } from "./keys.js";

const HOVER_DELAY = 90; // ms: a pointer that only crosses a word does not load its card
const table = document.getElementById("parallel");
const byKey = new Map();
for (const word of table.querySelectorAll(".word")) {
  for (const key of word.dataset.words.split(" ")) byKey.set(key, word);
}

let current = null;
let pinned = null;
let timer;

function light(word) {
  for (const lit of table.querySelectorAll(".current, .linked")) lit.classList.remove("current", "linked");
  current = word;
  word.classList.add("current");
  for (const key of word.dataset.links.split(" ")) byKey.get(key)?.classList.add("linked");
}

function point(word) {
  light(word);
  clearTimeout(timer);
  if (!pinned) timer = setTimeout(() => showCard(word), HOVER_DELAY);
}

function pin(word) {
  clearTimeout(timer);
  pinned?.classList.remove("pinned");
  pinned = word;
  word?.classList.add("pinned");
  card.classList.toggle("pinned", Boolean(word));
}

function focusOn(word) {
  if (!word) return;
  table.querySelector(".word[tabindex]")?.removeAttribute("tabindex");
  word.tabIndex = 0;
  word.focus();
}

function moveTo(word) {
  if (!word) return;
  pin(null);
  focusOn(word);
  point(word);
}

function open(word) {
  pin(word);
  focusOn(word);
  light(word);
  return showCard(word);
}

table.querySelector(".word")?.setAttribute("tabindex", "0");
// Not mouseover, which also fires when the keyboard scrolls the text under a resting pointer.
table.addEventListener("pointermove", ({ target }) => {
  if (target.matches(".word") && target !== current) point(target);
});
table.addEventListener("pointerleave", () => pinned && light(pinned));
table.addEventListener("click", ({ target }) => {
  if (target.matches(".word") && target !== pinned) open(target);
  else pin(null);
});
card.addEventListener("click", ({ target }) => target.matches(".close") && pin(null));
// Someone who has started to use the card must not lose it to a passing pointer.
card.addEventListener("focusin", () => pinned || pin(current));

const wordsIn = (cell) => [...(cell?.querySelectorAll(".word") ?? [])];
const columnOf = (word) => [...table.tBodies[0].rows].map((row) => row.cells[word.closest("td").cellIndex]);

function beside(word, towardsRight) {
  const words = columnOf(word).flatMap(wordsIn);
  const forwards = towardsRight === (word.closest("td").dir !== "rtl");
  return words[words.indexOf(word) + (forwards ? 1 : -1)];
}

function inNextRow(word, step) {
  const cells = columnOf(word).filter((cell) => wordsIn(cell).length);
  return wordsIn(cells[cells.indexOf(word.closest("td")) + step])[0];
}

function inNextColumn(word) {
  const cells = [...word.closest("tr").cells].filter((cell) => wordsIn(cell).length);
  const words = wordsIn(cells[(cells.indexOf(word.closest("td")) + 1) % cells.length]);
  return words.find((other) => other.matches(".linked")) ?? words[0];
}

const WORD_KEYS = {
  ArrowRight: (word) => moveTo(beside(word, true)),
  ArrowLeft: (word) => moveTo(beside(word, false)),
  ArrowDown: (word) => moveTo(inNextRow(word, 1)),
  ArrowUp: (word) => moveTo(inNextRow(word, -1)),
  c: (word) => moveTo(inNextColumn(word)),
  Enter: (word) => open(word).then(() => (card.querySelector(".confirm") ?? card).focus()),
};
const PAGE_KEYS = {
  "?": () => document.getElementById("keys").showModal(),
  n: () => document.querySelector("[rel=next]")?.click(),
  p: () => document.querySelector("[rel=prev]")?.click(),
  ArrowRight: () => moveTo(current ?? table.querySelector(".word")),
};

document.addEventListener("keydown", (event) => {
  const [key, target] = [latinKey(event), event.target];
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
  if (key === "Escape") return moveTo(pinned ?? current);
  if (target.matches("input, select")) return;
  const action = (target.matches(".word") && WORD_KEYS[key]) || PAGE_KEYS[key];
  if (action) {
    event.preventDefault();
    action(target);
  }
});

const columns = document.getElementById("columns");
columns?.addEventListener("change", ({ target }) => {
  const count = columns.querySelectorAll(":checked").length;
  if (count >= 1 && count <= Number(columns.dataset.most)) columns.submit();
  else target.checked = !target.checked;
});
