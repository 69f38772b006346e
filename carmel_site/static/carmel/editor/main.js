// Runs one layer's editor. Each gives `draw`, and `commands`: rows of a key, a label and an action.
import { latinKey } from "../keys.js";
import { _, ask, dialog, h } from "./parts.js";
import * as session from "./session.js";

const { setup, state } = session;
const editor = await import(`./${setup.layer === "xpos" ? "tags" : setup.layer}.js`);
const [root, bar] = ["editor", "commands"].map((id) => document.getElementById(id));
const KEY_NAMES = { Enter: "↵", " ": _("Space"), ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const keyName = (key) => KEY_NAMES[key] ?? key.replace("shift+", "⇧");
const isEdited = () => Object.keys(state.edits).length > 0;

async function comment() {
  const text = await ask(_("Comment"), "");
  const word = state.item.words?.[state.place]?.id;
  if (text) state.item.comments.push(await session.api(`sentences/${state.item.sentence}/comments/`, { text, word, layer: setup.layer }));
}

async function leave(action) {
  if (!isEdited() || (await dialog(_("Leave without saving?"), [], () => true, _("Leave")))) await action();
}

function commands() {
  const history = [["u", _("Undo"), session.undo], ["y", _("Redo"), session.redo]];
  if (!state.item) return history;
  const { previous } = state.item;
  return [
    ...editor.commands(),
    ["n", setup.queue ? _("Skip") : _("Next"), () => leave(() => session.advance(true, editor.next?.()))],
    ...(setup.queue || !previous ? [] : [["p", _("Previous"), () => leave(() => session.open(previous))]]),
    ...history,
    ["c", _("Comment"), comment],
    ["?", "", () => dialog(_("Keys"), commands().filter(([, label]) => label).map(([key, label]) => h("p", {}, h("kbd", {}, keyName(key)), " ", label)), () => {})],
  ];
}

function draw() {
  const { item } = state;
  root.replaceChildren(...(item ? editor.draw() : [h("p", { className: "notice" }, _("Nothing is left for you here."))]));
  bar.replaceChildren(...commands().filter(([, label]) => label).map(([key, label, action]) =>
    h("button", { className: key === "Enter" ? "primary" : "", onclick: () => run(action) }, h("kbd", {}, keyName(key)), " ", label)));
  document.getElementById("comments").replaceChildren(...(item?.comments ?? []).map(({ author, text }) => h("p", {}, h("strong", {}, author), " ", h("bdi", {}, text))));
  const left = item?.left ? ` · ${_("%(count)s left", { count: item.left })}` : "";
  document.getElementById("place").textContent = item ? `${item.name} · ${item.position + 1}/${item.length}${left}` : "";
  if (!item) return;
  for (const link of document.querySelectorAll("#layers a")) {
    const { layer } = link.dataset;
    link.href = layer ? `/sentences/${item.sentence}/edit/${layer}/` : `/works/${item.work}/read/?sentence=${item.sentence}`;
  }
  root.querySelector("tr.current, [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
}

let isBusy = false;

// While one action waits, keys are dropped: none may confirm what has not been seen.
async function run(action) {
  if (isBusy) return;
  root.ariaBusy = isBusy = true;
  try {
    session.tell();
    await action();
  } catch (error) {
    if (!(error instanceof session.Refused)) throw error;
    session.tell(error.message, error.lines);
  } finally {
    root.ariaBusy = isBusy = false;
    draw();
    root.focus({ preventScroll: true });
  }
}

// Digits always go by their place on the keyboard.
function keyOf(event) {
  const [, digit] = /^Digit(.)$/.exec(event.code) ?? [];
  if (digit) return (event.shiftKey && setup.adjudicates ? "shift+" : "") + digit;
  const key = latinKey(event);
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? "y" : "u", y: "y" }[key.toLowerCase()];
  return key;
}

addEventListener("keydown", (event) => {
  const isPressing = event.target.closest("a, button") && ["Enter", " "].includes(event.key);
  if (event.altKey || isPressing || event.target.closest("dialog") || (event.repeat && event.key === "Enter")) return;
  const command = commands().find(([key]) => key === keyOf(event));
  if (!command) return;
  event.preventDefault();
  run(command[2]);
});
root.addEventListener("click", ({ target }) => {
  while (target !== root && !target.act) target = target.parentNode;
  if (target.act) run(target.act);
});
addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
run(session.start);
