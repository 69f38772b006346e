// Takes dropped files, shows what an upload would make of them, and refuses one that is too large.
const input = document.querySelector("input[type=file]");
const { form } = input;
const button = form.querySelector("button");
const preview = document.getElementById("preview");

input.addEventListener("change", () => {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(size > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
  if (input.reportValidity()) showPreview();
});
for (const name of ["language", "code", "lines"]) form.elements[name].addEventListener("change", showPreview);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change"));
});

let latest = 0;

async function showPreview() {
  const request = ++latest;
  if (!input.files.length) return;
  const body = new FormData(form);
  body.delete("languages");
  preview.replaceChildren(document.createElement("progress"));
  const response = await fetch(form.dataset.preview, { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString(response?.ok ? await response.text() : "", "text/html");
  if (request !== latest) return;
  preview.replaceChildren(...page.body.children);
  const proposed = preview.querySelector("section")?.dataset ?? {};
  for (const name of ["title", "author", "translator"]) {
    const field = form.elements[name];
    if (field && field.value === (field.dataset.proposed ?? "")) field.value = field.dataset.proposed = proposed[name] ?? "";
  }
  const [blank, ...named] = form.elements.language.options;
  const guess = named.find((option) => option.value === proposed.language)?.text ?? proposed.language;
  blank.dataset.label ??= blank.text;
  blank.text = blank.dataset.label + (guess && blank.selected ? `: ${guess}` : "");
}

input.form.addEventListener("submit", () => (button.disabled = true));
addEventListener("pageshow", () => (button.disabled = false));
