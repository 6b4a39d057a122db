import { button } from "./dom.js";

const CHOSEN_LANGUAGE = "language";

/**
 * Turns a remedy's snippets into tabs, which start on the language that was last chosen.
 * @param {Element} group
 * @param {number} groupNumber
 */
export function makeTabs(group, groupNumber) {
  const panels = [...group.children].filter((child) => child instanceof HTMLElement);
  const languages = panels.map((panel) => panel.dataset.language ?? "");
  const tabs = languages.map((language, at) => button(language, () => choose(at)));

  /** @param {number} shown */
  function show(shown) {
    tabs.forEach((tab, at) => {
      tab.setAttribute("aria-selected", String(at === shown));
      tab.tabIndex = at === shown ? 0 : -1;
      panels[at].hidden = at !== shown;
    });
  }

  /** @param {number} at */
  function choose(at) {
    show(at);
    tabs[at].focus();
    localStorage.setItem(CHOSEN_LANGUAGE, languages[at]);
  }

  tabs.forEach((tab, at) => {
    tab.id = `tab-${groupNumber}-${at}`;
    tab.setAttribute("role", "tab");
    panels[at].setAttribute("role", "tabpanel");
    panels[at].setAttribute("aria-labelledby", tab.id);
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
      if (next !== undefined) {
        event.preventDefault();
        choose((next + tabs.length) % tabs.length);
      }
    });
  });

  const list = document.createElement("div");
  list.setAttribute("role", "tablist");
  list.append(...tabs);
  group.prepend(list);
  show(Math.max(0, languages.indexOf(localStorage.getItem(CHOSEN_LANGUAGE) ?? "")));
}
