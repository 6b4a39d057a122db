import { button, find } from "./dom.js";

const SHOWN_MS = 2000;

/** @param {Element} block */
export function addCopyButton(block) {
  const code = find("code", HTMLElement, block);
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      copy.textContent = "Copied";
    } catch {
      // Browsers give pages on plain HTTP no clipboard.
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
    setTimeout(() => (copy.textContent = "Copy"), SHOWN_MS);
  });
  copy.className = "small";
  copy.ariaLive = "polite";
  block.append(copy);
}
