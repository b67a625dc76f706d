// Filters and the theme switch. The page is complete without them.
"use strict";

const filters = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const theme = /** @type {HTMLButtonElement} */ (document.getElementById("theme"));

/**
 * @param {string} selector
 * @returns {{element: HTMLElement, text: string}[]}
 */
function searchable(selector) {
  const elements = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
  return Array.from(elements, (element) => ({ element, text: (element.textContent ?? "").toLowerCase() }));
}

const findings = searchable(".finding");
const tools = searchable(".matrix tbody tr");

/** @returns {void} */
function applyFilters() {
  const chosen = new FormData(filters);
  const severities = chosen.getAll("severity");
  const rule = chosen.get("rule");
  const words = String(chosen.get("words")).toLowerCase().split(/\s+/);
  /** @type {(text: string) => boolean} */
  const matches = (text) => words.every((word) => text.includes(word));

  for (const { element, text } of findings) {
    const wanted = severities.includes(element.dataset.severity ?? "") && (!rule || rule === element.dataset.rule);
    element.hidden = !wanted || !matches(text);
  }
  for (const { element, text } of tools) {
    element.hidden = !matches(text) || (chosen.has("undisclosed") && !element.querySelector(".undisclosed"));
  }
  const visible = findings.filter(({ element }) => !element.hidden).length;
  shown.value = visible < findings.length ? `${visible} of ${findings.length} findings shown` : "";
}

/** @returns {void} */
function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
}

filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
theme.addEventListener("click", switchTheme);
filters.hidden = false;
theme.hidden = false;
