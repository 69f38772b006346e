// What the editors are drawn from. Text only ever goes in as text.
export const _ = (message, values = {}) => interpolate(gettext(message), values, true);

export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const classes = (...names) => names.filter(Boolean).join(" ");
export const inLanguage = ({ language, direction }) => ({ lang: language, dir: direction });
export const percent = (share) => `${Math.round(100 * share)}%`;
export const isDone = ({ origin }) => ["person", "adjudicated", "checked"].includes(origin);
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const clamp = (place, length) => Math.max(0, Math.min(place, length - 1));

// Running text. `decorate` gives a token's properties, from its words.
export function prose(side, className, decorate = (words) => ({ className: words.some((word) => word.linked) ? "current" : "" })) {
  const tokens = [];
  for (const word of side.words) word.token ? tokens.push([word]) : tokens.at(-1).push(word);
  const spans = tokens.flatMap((words) => [words[0].gap && " ", h("span", decorate(words), words[0].token)]);
  return h("p", { className: classes("prose", className), ...inLanguage(side) }, spans);
}

export const chip = (word, side, properties, ...notes) =>
  h("span", { ...properties, className: classes("chip", !word.token && "clitic", properties.className) },
    h("span", { className: "form", lang: side.language }, word.form), notes.map((note) => h("small", {}, h("bdi", {}, note || " "))));

export const chips = (side, children) => h("div", { className: "chips", dir: side.direction }, children);

// The arrow keys, as they point in the text's direction.
export const sideways = (side, move) => [
  ["ArrowLeft", "", () => move(side.direction === "rtl" ? 1 : -1)],
  ["ArrowRight", "", () => move(side.direction === "rtl" ? -1 : 1)],
];

// Resolves with what `read` gives, or with undefined if it is closed.
export function dialog(title, content, read, button = _("OK")) {
  const form = h("form", { method: "dialog" }, h("h2", {}, title), content,
    h("p", { className: "actions" }, h("button", { className: "primary", value: "yes" }, button),
      h("button", { type: "button", onclick: () => box.close() }, _("Cancel"))));
  const box = h("dialog", { ariaLabel: title }, form);
  document.body.append(box);
  box.showModal();
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target.tagName === "BUTTON") return;
    event.preventDefault();
    if (form.reportValidity()) box.close("yes");
  });
  return new Promise((resolve) => box.addEventListener("close", () => {
    resolve(box.returnValue === "yes" ? read() : undefined);
    box.remove();
  }));
}

export function ask(title, value, side = {}, tag = "input") {
  const field = h(tag, { value, ariaLabel: title, dir: "auto", lang: side.language ?? "", rows: 5 });
  const answer = dialog(title, field, () => field.value.trim());
  if (tag === "input") field.select();
  return answer;
}

// A type-ahead over pairs of a code and a name.
export function pick(title, choices) {
  let shown = choices, place = 0;
  const list = h("div", { className: "choices" });
  const field = h("input", { ariaLabel: title, autocomplete: "off", dir: "auto" });
  function draw() {
    const typed = field.value.trim().toLowerCase();
    const rank = (choice) => (choice[0].toLowerCase() === typed ? 0 : choice.some((text) => text.toLowerCase().startsWith(typed)) ? 1 : 2);
    shown = choices.filter((choice) => choice.join(" ").toLowerCase().includes(typed)).sort((a, b) => rank(a) - rank(b));
    place = clamp(place, shown.length);
    list.replaceChildren(...shown.map(([code, name], at) =>
      h("button", { className: "choice", value: "yes", tabIndex: -1, ariaPressed: at === place, onclick: () => (place = at) }, h("strong", {}, code), h("bdi", {}, name))));
    list.children[place]?.scrollIntoView({ block: "nearest" });
  }
  field.oninput = () => draw((place = 0));
  field.onkeydown = ({ key }) => ({ ArrowDown: 1, ArrowUp: -1 })[key] && draw((place += key === "ArrowDown" ? 1 : -1));
  draw();
  return dialog(title, [field, list], () => shown[place]?.[0]);
}

// Occurrences with a box each. Resolves with those that are ticked.
export function tick(title, side, { count, results }, describe, isTicked, button) {
  const boxes = results.map((line) => h("input", { type: "checkbox", checked: isTicked(line) }));
  const rows = results.map((line, at) => h("label", { className: "row" }, boxes[at],
    h("span", { className: "prose", ...inLanguage(side) }, line.left, h("mark", {}, line.match), line.right),
    h("span", { className: "help" }, h("bdi", {}, line.linked.join(", ")), h("br"), describe(line))));
  const about = h("p", { className: "help" }, _("%(shown)s of %(count)s unreviewed. Space ticks a line, and Enter saves.", { shown: results.length, count }));
  return dialog(title, [about, h("div", { className: "choices" }, rows)], () => results.filter((line, at) => boxes[at].checked), button);
}
