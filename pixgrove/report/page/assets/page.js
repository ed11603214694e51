// The theme, the tabs, the menu, and what the other scripts share.
"use strict";

// Text is only ever added as text nodes, so no name can become markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const count = (number, one, many) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const PALETTE = Array.from({ length: 10 }, (_, place) => `c${place}`);

function press(buttons, chosen) {
  for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
}

// Calls `show` once, when the element is about to be seen.
const whenSeen = (() => {
  const waiting = new WeakMap();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      observer.unobserve(target);
      waiting.get(target)();
    }
  }, { rootMargin: "400px" });
  return (element, show) => {
    waiting.set(element, show);
    observer.observe(element);
  };
})();

{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const setTheme = (dark) => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    document.dispatchEvent(new Event("theme"));
  };
  setTheme(system.matches);
  system.addEventListener("change", () => setTheme(system.matches));
  document.getElementById("theme").onclick = () => setTheme(document.documentElement.dataset.theme === "light");

  for (const tabs of document.querySelectorAll(".tabs")) {
    const [choices, ...panels] = tabs.children;
    [...choices.children].forEach((button, chosen) => {
      button.onclick = () => {
        press(choices.children, button);
        panels.forEach((panel, place) => (panel.hidden = place !== chosen));
      };
    });
  }

  const current = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const link = document.querySelector(`nav a[href="#${target.id}"]`);
      link.setAttribute("aria-current", isIntersecting);
      if (isIntersecting) link.parentElement.scrollLeft = link.offsetLeft - link.offsetWidth; // on a phone
    }
  }, { rootMargin: "-15% 0px -85%" });
  for (const section of document.querySelectorAll("section")) current.observe(section);
}
