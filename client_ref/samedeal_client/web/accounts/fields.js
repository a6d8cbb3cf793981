// The parts of the forms that take a password, named so that password managers know them.

/** @import { Content } from "../ui/dom.js" */

import { field, form, textInput, warning } from "../ui/controls.js";
import { h } from "../ui/dom.js";

const UNENCRYPTED =
  "This site isn't on HTTPS, so others on the network can read your password. Use one that you use nowhere else.";

/** @param {Record<string, string | boolean>} [more] */
export const handleField = (more) =>
  field("Handle", textInput("username", { autocomplete: "username", required: true, ...more }));

/** @param {string} handle It tells a password manager whose password a form is about. */
export const knownHandle = (handle) =>
  textInput("username", { autocomplete: "username", value: handle, hidden: true });

/**
 * @param {string} label
 * @param {"current-password" | "new-password"} name
 */
export const passwordField = (label, name) =>
  field(
    label,
    textInput(name, {
      type: "password",
      autocomplete: name,
      required: true,
      placeholder: name === "new-password" ? "At least 8 characters" : undefined,
    }),
  );

/**
 * @param {string} verb On its button.
 * @param {(value: (name: string) => string) => unknown} submit
 * @param {Content[]} fields
 */
export function passwordForm(verb, submit, ...fields) {
  const shown = h("input", { type: "checkbox" });
  shown.addEventListener("change", () => show(shown.checked));
  const made = form(
    "stack",
    submit,
    !isSecureContext && warning(UNENCRYPTED),
    ...fields,
    h("label", "tick", shown, "Show what I type"),
    h("button", { type: "submit", class: "button primary" }, verb),
  );
  /** @param {boolean} on */
  function show(on) {
    for (const input of made.querySelectorAll("input")) {
      if (input.name.endsWith("-password")) input.type = on ? "text" : "password";
    }
  }
  // A browser remembers what is sent from a text field, and offers to save only from a password's.
  made.addEventListener("submit", () => {
    shown.checked = false;
    show(false);
  });
  made.method = "post";
  return made;
}

const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  ChromeOS: /CrOS/,
  Windows: /Windows/,
  macOS: /Macintosh/,
  Linux: /Linux/,
};

/** What this browser is called in the list of devices. */
export function deviceName() {
  /** @param {Record<string, RegExp>} names The first that matches wins. */
  const found = (names) => Object.keys(names).find((name) => names[name].test(navigator.userAgent));
  return [found(BROWSERS) ?? "A browser", found(SYSTEMS)].filter(Boolean).join(" on ");
}
