// The item on show, the edits that are not saved yet, and all talk with the server.
import { _, h, same } from "./parts.js";

export const setup = JSON.parse(document.getElementById("setup").textContent);
export const state = { item: null, edits: {}, place: 0 };
const undos = [], redos = [];

export class Refused extends Error {}

export async function api(path, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
  const response = await fetch(`/api/v1/${path}`, body && { method: "POST", headers, body: JSON.stringify(body) }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return answer;
  const failure = _("The server did not answer. What you typed is still here: try again.");
  throw Object.assign(new Refused(answer?.detail ?? failure), { status: response?.status });
}

export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value));

export function tell(message, lines = [], className = "notice problem") {
  const notice = message && h("div", { className, role: "alert" }, message, h("ul", {}, lines.map((line) => h("li", {}, h("bdi", {}, line)))));
  document.getElementById("notice").replaceChildren(notice ?? "");
}

async function fetchItem({ sentence, word, other_document: other, task, left }) {
  const own = setup.adjudicates ? `tasks/${task}/` : `sentences/${sentence}/items/${setup.layer}/?${query({ word, other })}`;
  return { ...(await api(own)), task, left, is_one_word: Boolean(task && state.item?.task === task && state.item.is_one_word) };
}

export function show(item, edits = {}) {
  Object.assign(state, { item, edits, place: item?.current ?? Math.max(item?.words?.findIndex((word) => word.id === item.word) ?? 0, 0) });
  if (item && !setup.queue) history.replaceState(null, "", `/sentences/${item.sentence}/edit/${setup.layer}/?${query({ other: item.other_document })}`);
}

export const open = async (sentence, word) => show(await fetchItem({ ...state.item, sentence, word }));

// The same item as it is now, with the edits and the place kept.
export async function refresh(changes = {}) {
  const { place, edits } = state;
  show(await fetchItem({ ...state.item, ...changes }), edits);
  if (!state.item.cuts) state.place = Math.min(place, state.item.words.length - 1);
}

export async function advance(skips = false, next = state.item?.next) {
  if (!setup.queue) return next ? open(next) : tell(_("That was the last one."), [], "notice") ?? open(state.item.sentence);
  show(await api(`queues/${setup.queue}/next/`, { skip: skips ? state.item?.task : null, adjudicates: setup.adjudicates }));
}

export const start = () => (setup.queue ? advance() : fetchItem({ ...setup, other_document: setup.other }).then(show));

function differences(before, now) {
  const shown = (value) => (typeof value === "string" ? value : Object.values(value ?? {}).filter(Boolean).join(" "));
  const earlier = new Map(before.words?.map((word) => [word.id, word]));
  const words = (now.words ?? []).filter((word) => word.author && !same([word.value, word.author], [earlier.get(word.id)?.value, earlier.get(word.id)?.author]));
  const lines = words.map((word) => `${word.author}: ${word.form} → ${now.other ? now.other.words.filter(({ id }) => word.value.includes(id)).map(({ form }) => form).join(" ") : shown(word.value)}`);
  return before.text === now.text ? lines : [now.text, ...lines];
}

// Saves a batch. If someone else was first, shows what they changed, and keeps the edits.
export async function save(path, body) {
  const before = state.item;
  try {
    undos.push({ batch: (await api(path, body)).id, item: before });
    redos.length = 0;
  } catch (error) {
    if (error.status === 409) {
      await refresh();
      error.lines = differences(before, state.item);
    }
    throw error;
  }
}

export const manner = () => ({ task: state.item.task, adjudicates: Boolean(setup.adjudicates) });

// `lines` have a sentence, its version, a word and a value.
export function decide(lines, answersTask = true) {
  const sentences = [...Map.groupBy(lines, (line) => line.sentence)].map(([id, words]) => ({ id, version: words[0].version, words }));
  const about = { layer: setup.layer, other_document: state.item.other_document, ...(answersTask && manner()) };
  return save(`projects/${setup.project}/decisions/`, { ...about, sentences });
}

export const valueOf = (word) => state.edits[word.id] ?? word.value;
export const ownLines = (words) => words.map((word) => ({ sentence: state.item.sentence, version: state.item.version, word: word.id, value: valueOf(word) }));
export const repair = (fields) => save(`sentences/${state.item.sentence}/repairs/`, { version: state.item.version, ...fields });

export function edit(changes) {
  undos.push({ edits: state.edits, item: state.item });
  redos.length = 0;
  state.edits = { ...state.edits, ...changes };
}

async function step(from, to, action) {
  // Edits of an item that has been left were saved with it, or dropped.
  while (from.at(-1)?.edits && from.at(-1).item.sentence !== state.item?.sentence) from.pop();
  const last = from.at(-1);
  if (!last) return tell(_("There is nothing more to take back or bring back."), [], "notice");
  if (last.batch) {
    await api(`batches/${last.batch}/${action}/`, {});
    state.item = last.item;
    show(await fetchItem(last.item));
  }
  to.push({ ...from.pop(), edits: last.edits && state.edits });
  state.edits = last.edits ?? {};
}

export const undo = () => step(undos, redos, "undo");
export const redo = () => step(redos, undos, "redo");

// For a curator: what each person answered, with a key to take it.
export const opinions = (take) => Object.entries(state.item.opinions).map(([name, answer], at) =>
  [`shift+${at + 1}`, _("Take %(name)s’s", { name }), () => take(answer)]);
