import { ask, byId, element } from "./shared.js";

function firstSentence(text) {
  const comment = text.match(/^(#.*\n)*/)[0].replace(/#|\s+/g, " ").trim();
  return comment.split(/(?<=\.) /)[0];
}

export async function showGallery(examples) {
  const pictures = examples.map(() => element("div"));
  byId("gallery").hidden = false;
  byId("gallery").append(...examples.map(({ name, text }, k) =>
    element("li", {}, element("a", { href: `?example=${name}` },
      pictures[k], element("strong", {}, name), element("div", {}, firstSentence(text))))));
  for (const [k, { text }] of examples.entries()) {
    pictures[k].innerHTML = (await ask("picture", { text, still: true })).svg || "";
  }
}
