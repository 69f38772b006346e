// Refuses an oversized upload before it is sent, and stops a double click from sending it twice.
const input = document.querySelector("input[type=file]");
const button = input.form.querySelector("button");

input.addEventListener("change", () => {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(size > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
  input.reportValidity();
});
input.form.addEventListener("submit", () => (button.disabled = true));
addEventListener("pageshow", () => (button.disabled = false));
