// Mends the text itself. Each change is saved at once.
import { _, ask, clamp, h, inLanguage, prose, sideways } from "./parts.js";
import { advance, open, repair, state } from "./session.js";

export function draw() {
  const { item } = state, word = item.words[state.place];
  const token = (words) => ({ className: words.includes(word) ? "current" : "", act: () => (state.place = item.words.indexOf(words[0])) });
  return item.around.map(({ id, text, aside }) => {
    if (id === item.sentence && !aside) return prose(item, "", token);
    const className = id === item.sentence ? "prose" : "prose help";
    return h("p", { className, ...inLanguage(item), act: () => open(id) }, aside && h("span", { className: "badge" }, _("set aside")), " ", text);
  });
}

async function change(fields) {
  await repair(fields);
  await open(state.item.sentence);
}

async function retype() {
  const text = await ask(_("The sentence"), state.edits.text ?? state.item.text, state.item, "textarea");
  state.edits = text && text !== state.item.text ? { text } : {};
  if (state.edits.text) await change({ action: "retype", text });
}

async function several(action) {
  const length = Number(await ask(_("How many sentences, from this one?"), "1"));
  if (length) await change({ action, length });
}

export function commands() {
  const { item } = state;
  if (item.aside) return [["Enter", _("Next"), () => advance()], ["a", _("Bring back"), () => several("restore")]];
  return [
    ["Enter", _("Retype"), retype],
    ...sideways(item, (step) => (state.place = clamp(state.place + step, item.words.length))),
    ["s", _("Split before this word"), () => change({ action: "split", word: item.words[state.place].id })],
    ["m", _("Merge with the next"), () => change({ action: "merge" })],
    ["a", _("Set aside"), () => several("aside")],
  ];
}
