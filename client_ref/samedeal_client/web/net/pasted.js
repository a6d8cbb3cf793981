// Codes, keys and ids as people paste them: in a link, in quotes, or with a full stop after them.

const INVISIBLE = /\p{Cf}/gu;
const WRAPPING = /^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu;
const LONGEST_KEY = 256;

/** @param {string} text Percent-encoded, or else left as it is. */
export function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {string} text No id, code, token or date begins or ends with anything but a letter or digit. */
export const unwrap = (text) => text.normalize("NFKC").replace(INVISIBLE, "").replace(WRAPPING, "");

/**
 * What an invite key may be, likeliest first. A key is any text, so what seems to be wrapped around
 * it may be part of it.
 * @param {string} pasted A key, or a link with one.
 */
export function inviteKeys(pasted) {
  const text = pasted.replace(INVISIBLE, "").trim();
  const linked = text.match(/#\/invite\/(\S+)/)?.[1];
  // A browser encodes these when they follow a link. The server's own link has no bare punctuation.
  const tail = /(?:[^\w%]|_|%22|%3E|%60|%20|%E2%80%[89AB][0-9A-F])+$/;
  const keys = linked
    ? [decode(linked), decode(linked.replace(tail, "")), decode(linked.replace(/[^\w%]+$/, ""))]
    : [text, text.replace(/^["'“‘«`<(]|["'”’»`>)]?[.,]?$/g, ""), unwrap(text)];
  return [...new Set(keys)].filter((key) => key && key.length <= LONGEST_KEY);
}
