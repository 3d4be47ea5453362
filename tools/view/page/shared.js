export const byId = (id) => document.getElementById(id);

// Children that are strings stay text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const rounded = (value, digits = 4) =>
  String(Number(value.toPrecision(digits))).replace(/^-/, "−");

// A question cancels only the earlier ones of its own tab.
const page = Math.random();

// With a question it is a POST. Trouble comes back as the server's own errors do.
export async function ask(kind, question) {
  try {
    const reply = await fetch(kind, question && { method: "POST", body: JSON.stringify({ ...question, page }) });
    return reply.status === 413
      ? { error: { message: "The model is past the page's limit of 1 MiB." } }
      : await reply.json();
  } catch (trouble) {
    return { error: { message: "msd-view does not answer. Is it still running?" } };
  }
}

export function save(name, contents, type) {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
