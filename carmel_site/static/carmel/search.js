// Turns the small form into a query.
const builder = document.querySelector("#builder form");
const quoted = (text) => `"${text.replace(/[\\"[\]().*+?{}|^$]/g, "\\$&")}"`;

builder.addEventListener("submit", (event) => {
  event.preventDefault();
  const places = [];
  for (const { elements } of builder.querySelectorAll("fieldset")) {
    const tests = [[elements.attribute.value, elements.value], ["tag", elements.tag], ["link", elements.link]]
      .filter(([, field]) => field.value.trim())
      .map(([name, field]) => `${name}=${quoted(field.value.trim())}${["tag", "concept"].includes(name) ? "" : "%cd"}`);
    if (!tests.length) continue;
    if (places.length && elements.gap.value > 1) places.push(`[]{0,${elements.gap.value - 1}}`);
    places.push(`[${tests.join(" & ")}]`);
  }
  const search = document.getElementById("search");
  search.elements.q.value = places.join(" ") + (places.length > 1 ? " within s" : "");
  search.requestSubmit();
});
