// The editor of universal tags, and of a project's own.
import { _, ask, chip, chips, clamp, classes, h, isDone, percent, pick, prose, same, sideways, tick } from "./parts.js";
import { advance, api, decide, edit, opinions, ownLines, query, refresh, Refused, repair, setup, state, valueOf } from "./session.js";

const SURE = 0.9;
const isOwn = setup.layer === "xpos";
const current = () => state.item.words[state.place];
const codeOf = (value) => (isOwn ? value : value?.tag) ?? "";
const change = (fields) => edit({ [current().id]: { lemma: current().form, ...valueOf(current()), ...fields } });
const setTag = (tag) => tag && (isOwn ? edit({ [current().id]: tag }) : change({ tag }));
const answersFor = (word) => Object.entries(state.item.opinions).filter(([, answer]) => word.id in answer).map(([name, answer]) => [name, answer[word.id]]);

export function draw() {
  const { item, place } = state, word = current(), value = valueOf(word);
  const words = item.words.map((own, at) => {
    const answers = answersFor(own), value = valueOf(own);
    const className = classes(at === place && "current", own.id in state.edits && "changed", isDone(own) ? "done" : own.confidence < SURE && "doubt",
      answers.some(([, other]) => !same(other, answers[0][1])) && "disputed");
    return chip(own, item, { className, act: () => (state.place = at) }, codeOf(value) || "?", ...(isOwn ? [] : [value?.lemma]));
  });
  const about = [item.choices.find(([code]) => code === codeOf(value))?.[1], value?.root, value?.pattern,
    word.author ?? (word.confidence && _("%(share)s sure", { share: percent(word.confidence) })),
    ...answersFor(word).map(([name, own]) => `${name}: ${codeOf(own)} ${own.lemma ?? ""}`)];
  return [prose(item), chips(item, words),
    h("p", { role: "status" }, h("strong", {}, h("bdi", {}, word.form)), about.filter(Boolean).flatMap((text) => [" · ", h("bdi", {}, text)])),
    ...item.translations.map((side) => prose(side, "help"))];
}

async function confirm() {
  const { item } = state;
  const words = item.words.filter((word) => !item.is_one_word || word.id === item.word || word.id in state.edits);
  const blank = words.find((word) => !codeOf(valueOf(word)));
  if (blank) {
    state.place = item.words.indexOf(blank);
    throw new Refused(_("This word needs a tag."));
  }
  await decide(ownLines(words));
  await advance();
}

async function splitOrJoin() {
  const { words } = state.item;
  const first = words.findLastIndex((word, at) => word.token && at <= state.place);
  const token = words.slice(first).filter((word, at, rest) => !rest.slice(1, at + 1).some((later) => later.token));
  const typed = await ask(_("The words of this token, with spaces between"), token.map((word) => word.form).join(" "), state.item);
  if (!typed) return;
  await repair({ action: "words", word: current().id, forms: typed.split(/\s+/) });
  await refresh();
}

async function applyToAll() {
  const word = current(), value = valueOf(word);
  const like = { layer: setup.layer, language: state.item.language, word: word.form, [isOwn ? "xpos" : "tag"]: codeOf(word.value) };
  const found = await api(`projects/${setup.project}/occurrences/?${query(like)}`);
  const lines = await tick(`${word.form} → ${codeOf(value)}`, state.item, found, (line) => codeOf(line.value), () => true, _("Apply"));
  if (!lines?.length) return;
  await decide(lines.map((line) => ({ ...line, value })), false);
  await refresh();
}

async function derive() {
  const choices = current().derivations.map(([root, pattern, share]) => [`${root} ${pattern}`, percent(share)]);
  let typed = await pick(_("Root and pattern"), [...choices, ["…", _("Another")]]);
  if (typed === "…") typed = await ask(_("Root and pattern"), "", state.item);
  if (typed !== undefined) change({ root: typed.split(/\s+/)[0], pattern: typed.split(/\s+/)[1] ?? "" });
}

export function commands() {
  const { item } = state, word = current();
  const setLemma = async () => {
    const lemma = await ask(_("Lemma"), valueOf(word)?.lemma ?? word.form, item);
    if (lemma) change({ lemma });
  };
  return [
    ["Enter", item.is_one_word ? _("Confirm the word") : _("Confirm the sentence"), confirm],
    ...sideways(item, (step) => (state.place = clamp(state.place + step, item.words.length))),
    ...word.runners_up.map(([tag, share], at) => [`${at + 1}`, `${tag} ${percent(share)}`, () => setTag(tag)]),
    ["t", _("Another tag"), async () => setTag(await pick(_("Tag"), item.choices))],
    ...(isOwn ? [] : [["l", _("Lemma"), setLemma]]),
    ...(word.derivations ? [["r", _("Root and pattern"), derive]] : []),
    ["x", _("Split or join"), splitOrJoin],
    ["a", _("Apply to all like this"), applyToAll],
    ...opinions(edit),
  ];
}
