// Small comforts in lists and on a paper's page.

import { focusPaper, say } from "./actions.js";

async function copy(source) {
  getSelection().selectAllChildren(source);
  try {
    await navigator.clipboard.writeText(source.textContent);
    say("The citation is copied.");
  } catch {
    say("The citation is selected, ready to copy."); // a site without HTTPS has no clipboard
  }
}

// rememberPlace makes Back return to a paper, although the list is loaded anew and has lost what was answered.
function rememberPlace(paper) {
  const papers = [...document.querySelectorAll("#papers .paper")];
  const from = papers.indexOf(paper);
  const staying = papers.slice(from).filter((p) => !p.matches(".clearing :has([aria-pressed=true], .verdict:not(:empty))"));
  const place = staying[0] ?? paper;
  const address = new URL(location);
  address.hash = place.id;
  if (place.closest("#papers") && !firstPapers.has(place)) address.searchParams.set("start", place.id.replace("work-", ""));
  history.scrollRestoration = "manual";
  history.replaceState(null, "", address);
}

const firstPapers = new Set(document.querySelectorAll("#papers .paper"));

focusPaper(document.querySelector(".paper:target") ?? document.getElementById(location.hash.slice(1))?.closest(".paper"));

// On a phone the lists are one row that scrolls.
const currentList = document.querySelector(".lists [aria-current]");
if (currentList) currentList.parentElement.scrollLeft = currentList.offsetLeft - 60;

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".more[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
  const { opens, copies } = target.closest("[data-opens], [data-copies]")?.dataset ?? {};
  if (opens) document.getElementById(opens).showModal();
  if (copies && !target.closest("details").open) setTimeout(copy, 0, document.getElementById(copies)); // once the fold has opened
  if (target.closest("#papers .paper a:not([hx-get])")) rememberPlace(target.closest(".paper"));
});

document.addEventListener("keydown", ({ key, target }) => {
  // An arrow key changes a list's value at each step, so such a choice is sent by its button.
  if (target.matches("[data-sends-choices] select")) target.form.dataset.byKeys = "";
  if (key === "Escape") target.closest(".paper .notes form")?.querySelector("a[hx-get]").click();
});

// The form for notes takes the focus with it when it closes.
document.addEventListener("htmx:beforeSwap", ({ target }) => {
  if (target.matches(".notes:has(form)")) focusPaper(target.closest(".paper"));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-sends-choices]:not([data-by-keys]) select")) target.form.requestSubmit();
  const selected = document.querySelector("#selection .selected");
  if (selected) selected.textContent = `${document.querySelectorAll(".pick :checked").length} selected`;
});

// A further page may have a paper again, if the list has changed in another tab.
document.addEventListener("htmx:afterSwap", () => {
  const seen = new Set();
  for (const paper of document.querySelectorAll("#papers .paper")) {
    if (seen.has(paper.id)) paper.remove();
    seen.add(paper.id);
  }
});

// A menu near the foot of the window would open out of sight. The event does not bubble.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".more[open]")) target.querySelector(".menu").scrollIntoView({ block: "nearest" });
}, { capture: true });
