// Every page works without this file. It adds typeset formulas, actions in place, keys and the browser's time zone.

import "./keys.js";
import "./presses.js";
import "./reading.js";

for (const field of document.querySelectorAll("input[type=hidden][name=time_zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

let temmlLoaded;

// Temml is large, so only pages with formulas fetch it.
function loadTemml() {
  const address = (name) => new URL(`vendor/${name}`, import.meta.url);
  temmlLoaded ??= new Promise((onload) => {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href: address("Temml-Local.css") }),
      Object.assign(document.createElement("script"), { src: address("temml.min.js"), onload }),
    );
  });
  return temmlLoaded;
}

async function typeset() {
  const formulas = document.querySelectorAll("[data-tex]");
  if (formulas.length === 0) return;
  await loadTemml();
  for (const formula of formulas) {
    const set = document.createElement("span");
    try {
      temml.render(formula.dataset.tex, set, { throwOnError: true, maxSize: [5, 50] });
      formula.replaceWith(set);
    } catch {
      delete formula.dataset.tex; // its plain form stays
    }
  }
}

typeset();
document.addEventListener("htmx:afterSettle", typeset);
