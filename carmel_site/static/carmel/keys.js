// Where the layout is not Latin, a letter goes by its place on the keyboard.
export function latinKey({ key, code }) {
  if (key === "؟") return "?";
  return /^Key.$/.test(code) && !/^[ -~]$/.test(key) ? code.at(-1).toLowerCase() : key;
}
