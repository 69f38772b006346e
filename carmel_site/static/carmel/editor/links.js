// The editor of word links. A number under two words says that they are linked.
import { _, chip, chips, clamp, classes, isDone, same, sideways } from "./parts.js";
import { advance, decide, edit, opinions, ownLines, state, valueOf } from "./session.js";

const SURE = 0.7;
let aimed = null; // the place among the other text's words, while the keys move there
const current = () => state.item.words[state.place];

function toggle(other) {
  const linked = valueOf(current());
  if (other) edit({ [current().id]: linked.includes(other.id) ? linked.filter((id) => id !== other.id) : [...linked, other.id] });
}

export function draw() {
  const { item, place } = state, { other } = item;
  const own = item.words.map((word, at) => {
    const linked = other.words.filter(({ id }) => valueOf(word).includes(id)), answers = Object.values(item.opinions).map((answer) => answer[word.id]);
    const className = classes(at === place && "current", word.id in state.edits && "changed", isDone(word) ? "done" : (word.confidence ?? 1) < SURE && "doubt",
      answers.some((answer) => !same(answer, answers[0])) && "disputed");
    return chip(word, item, { className, act: () => ([state.place, aimed] = [at, null]) }, linked.length && `${at + 1}`, linked.map(({ form }) => form).join(" "));
  });
  const theirs = other.words.map((word, at) => {
    const sources = item.words.flatMap((each, number) => (valueOf(each).includes(word.id) ? [number + 1] : []));
    return chip(word, other, { className: classes(sources.includes(place + 1) && "linked", at === aimed && "aimed"), act: () => toggle(word) }, sources.join(" "));
  });
  return [chips(item, own), chips(other, theirs)];
}

async function confirm() {
  await decide(ownLines(state.item.words));
  aimed = null;
  await advance();
}

export function commands() {
  const { item } = state, { words } = item.other;
  const first = words.findIndex(({ id }) => valueOf(current()).includes(id));
  return [
    ["Enter", _("Confirm the sentence"), confirm],
    ...(aimed === null
      ? sideways(item, (step) => (state.place = clamp(state.place + step, item.words.length)))
      : sideways(item.other, (step) => (aimed = clamp(aimed + step, words.length)))),
    ["ArrowDown", _("To the translation"), () => (aimed = first < 0 ? Math.floor((state.place * words.length) / item.words.length) : first)],
    ["ArrowUp", _("Back"), () => (aimed = null)],
    [" ", _("Link or unlink"), () => toggle(words[aimed])],
    ["x", _("No link"), () => edit({ [current().id]: [] })],
    ...opinions(edit),
  ];
}
