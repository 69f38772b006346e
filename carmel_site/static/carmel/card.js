// Loads a word's card into the side panel, and sends the decisions made on it.
export const card = document.getElementById("card");

let latest = 0; // an answer to any earlier request is dropped
let shownFor = null;

async function load(word, url, options) {
  const request = ++latest;
  const response = await fetch(url, { redirect: "error", ...options }).catch(() => null);
  const answer = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const body = answer.querySelector(".card-body");
  if (body && options) word.classList.toggle("decided", body.hasAttribute("data-decided"));
  if (request !== latest) return null;
  if (!body) {
    complain(word);
    return null;
  }
  shownFor = word;
  card.replaceChildren(body);
  return response;
}

function complain(word) {
  const notice = document.createElement("p");
  Object.assign(notice, { className: "notice problem", role: "alert", textContent: card.dataset.failure });
  card.querySelector(".problem")?.remove();
  if (word === shownFor) card.prepend(notice);
  else card.replaceChildren(notice);
}

export async function showCard(word) {
  const sentence = word.closest("[data-sentence]").dataset.sentence;
  const id = word.dataset.words.split(" ")[0].split(":")[1];
  if (await load(word, `/sentences/${sentence}/words/${id}/`)) card.scrollTop = 0;
}

// What was typed or picked and differs from what the server sent, by form.
function unsaved() {
  const isEdited = (field) =>
    field.type === "radio" ? field.checked && !field.defaultChecked
    : field.options ? !field.selectedOptions[0].defaultSelected
    : field.value !== field.defaultValue;
  return [...card.querySelectorAll("input, select")]
    .filter(isEdited)
    .map((field) => [field.form.id, field.name, field.value]);
}

// An offer fills in the fields that its data attributes name.
card.addEventListener("click", ({ target }) => {
  const offer = target.closest(".offer");
  for (const [name, value] of Object.entries(offer?.dataset ?? {})) offer.form.elements[name].value = value;
});

let isSending = false;

card.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  const form = event.target;
  const typed = unsaved();
  const body = new FormData(form, event.submitter);
  const response = await load(shownFor, form.action, { method: "POST", body });
  isSending = false;
  if (!response) return;
  for (const [id, name, value] of typed) {
    const field = document.getElementById(id)?.elements[name];
    if (field && (id !== form.id || !response.ok)) field.value = value;
  }
  (document.getElementById(form.id)?.querySelector(".confirm") ?? card).focus({ preventScroll: true });
  card.querySelector(".problem")?.scrollIntoView({ block: "nearest" });
});
