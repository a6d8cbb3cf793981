import { h } from "./dom.js";

/** @param {string} link The code fills the width that it is given. */
export const qrCode = (link) =>
  h("img", {
    class: "qr",
    src: `qr.svg?${new URLSearchParams({ link })}`,
    alt: "The link as a QR code",
  });
