// The editor of senses: one word in its context, or all of its lemma's occurrences.
import { _, ask, clamp, classes, h, isDone, percent, prose, sideways, tick } from "./parts.js";
import { advance, api, decide, edit, opinions, ownLines, query, refresh, setup, state, valueOf } from "./session.js";

const current = () => state.item.words.find((word) => word.id === state.item.word);
const options = () => [...state.item.options, { concept: "", gloss: _("None of these"), synonyms: [], shared_with: [], settled_on: [], is_own: true }];
const chosen = () => (valueOf(current()) ?? "").split(",")[0];
const choose = (option) => option && edit({ [current().id]: option.concept });
const beside = (step) => (step > 0 ? state.item.words : state.item.words.toReversed()).find((word, at, all) => word.is_open && at > all.indexOf(current()));

export function draw() {
  const { item } = state, word = current();
  const token = (words) => {
    const own = words.find((each) => each === word) ?? words.find((each) => each.is_open);
    return own ? { className: classes(own === word && "current", isDone(own) ? "done" : "open"), act: () => item.task || refresh({ word: own.id }) } : {};
  };
  const list = options().map((option, at) => h("button", { className: "choice", tabIndex: -1, ariaPressed: option.concept === chosen(), act: () => choose(option) },
    h("kbd", {}, option.concept ? (at < 9 ? at + 1 : "·") : 0),
    h("span", {}, h("bdi", {}, option.gloss), h("span", { className: "help" }, h("bdi", {}, option.synonyms.join(", ")),
      [...option.shared_with.map((other) => `↔ ${other}`), ...option.settled_on.map((other) => `✓ ${other}`),
        ...Object.keys(item.opinions).filter((name) => item.opinions[name][word.id] === option.concept)].flatMap((text) => [" ", h("bdi", { className: "badge" }, text)]),
      !option.is_own && h("em", {}, " ", _("not listed for this lemma"))))));
  const sure = word.author ?? (word.confidence && _("%(share)s sure", { share: percent(word.confidence) }));
  return [prose(item, "", token), h("div", { className: "two" },
    h("div", {}, h("p", { role: "status" }, h("strong", {}, h("bdi", {}, item.lemma)), ` · ${item.tag}`, sure && ` · ${sure}`), h("div", { className: "choices" }, list)),
    h("div", {}, h("ul", { className: "help" }, item.evidence.map((line) => h("li", {}, line))), item.translations.map((side) => prose(side, "help"))))];
}

async function confirm() {
  const later = !state.item.task && beside(1);
  await decide(ownLines([current()]).map((line) => ({ ...line, value: line.value ?? "" })));
  state.edits = {};
  await (later ? refresh({ word: later.id }) : advance());
}

async function listAll() {
  const { item } = state, value = chosen(), glosses = new Map(options().map((option) => [option.concept, option.gloss]));
  const found = await api(`projects/${setup.project}/occurrences/?${query({ layer: "senses", language: item.language, lemma: item.lemma, tag: item.tag })}`);
  found.results.sort((a, b) => (b.value === value) - (a.value === value) || b.confidence - a.confidence);
  const describe = (line) => `${percent(line.confidence ?? 0)} ${(glosses.get(line.value) ?? line.value ?? "").slice(0, 40)}`;
  const lines = await tick(`${item.lemma} → ${glosses.get(value)}`, item, found, describe, (line) => line.value === value, _("Give them this sense"));
  if (!lines?.length) return;
  await decide(lines.map((line) => ({ ...line, value })), false);
  await refresh();
}

async function addSense() {
  const gloss = await ask(_("The new sense’s gloss"), ""), { language, lemma, tag } = state.item;
  if (!gloss) return;
  const added = await api(`projects/${setup.project}/senses/`, { language, lemma, tag, gloss });
  await refresh();
  choose(added);
}

export function commands() {
  const all = options(), at = all.findIndex((option) => option.concept === chosen());
  return [
    ["Enter", _("Confirm"), confirm],
    ...sideways(state.item, (step) => !state.item.task && beside(step) && refresh({ word: beside(step).id })),
    ["ArrowUp", "", () => choose(all[clamp(at - 1, all.length)])],
    ["ArrowDown", "", () => choose(all[clamp(at + 1, all.length)])],
    ...state.item.options.slice(0, 9).map((option, number) => [`${number + 1}`, "", () => choose(option)]),
    ["0", _("None of these"), () => choose(all.at(-1))],
    ["a", _("All its occurrences"), listAll],
    ["g", _("Add a sense"), addSense],
    ...opinions(edit),
  ];
}
