import { FROM_DISK, HOW_TO_SERVE, ROOT, make } from "./dom.js";

const SHOWN = 20;
const words = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()}`;

// For a word that it lacks, Pagefind offers any that the word begins with, however short.
function resembles(hit, query) {
  const text = words(hit.content);
  return words(query).split(" ").every((word) => word.length < 6 || text.includes(word.slice(0, word.length / 2)));
}

// The place that bears the name comes first, and the library's reference last unless it is asked for.
function rank({ meta }, query) {
  if (meta.link.includes("#lecturelib.")) return meta.title.split(".").includes(query.trim()) ? 1 : 4;
  const wanted = words(query) + (/\d$/.test(query.trim()) ? " " : "");
  if (!(words(meta.title) + " ").includes(wanted)) return 3;
  return meta.title.startsWith("Exercise") ? 2 : 0;
}

async function search(query) {
  const pagefind = await import(new URL("pagefind/pagefind.js", ROOT));
  const { results } = await pagefind.search(query);
  const loaded = await Promise.all(results.slice(0, 5 * SHOWN).map((result) => result.data()));
  const hits = loaded.filter((hit) => resembles(hit, query)).sort((a, b) => rank(a, query) - rank(b, query));
  return [hits.length < loaded.length ? hits.length : results.length, hits.slice(0, SHOWN)];
}

function listed({ meta, excerpt }) {
  const link = make("a", { href: new URL(meta.link, ROOT) }, meta.title);
  // Pagefind escapes the text, and adds only its own marks.
  return make("li", {}, link, make("span", {}, meta.page), make("p", { innerHTML: excerpt }));
}

const query = new URLSearchParams(location.search).get("q") ?? "";
const status = document.querySelector(".ll-search-status");
document.querySelector(".ll-search input").value = query;
if (FROM_DISK) status.textContent = `Search needs to read its index. ${HOW_TO_SERVE}`;
else if (query.trim()) {
  search(query).then(([count, hits]) => {
    document.querySelector(".ll-hits").append(...hits.map(listed));
    status.textContent = count > SHOWN ? `The best ${SHOWN} of ${count} places.` : `Places found: ${count}.`;
  });
}
