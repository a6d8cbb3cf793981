// The second half of a double tap lands on whatever the first half put under the finger: "Cancel"
// where "Rematch" was, or another page's link. It counts only on a control that still means the same.

const WITHIN_MS = 400;
const WITHIN_PX = 32;

/** @param {EventTarget | null} target */
function meaningOf(target) {
  const control = target instanceof Element && target.closest("a, .button");
  // A page that is being left stays in sight until the next is ready.
  if (!control || control.closest('[aria-busy="true"]')) return null;
  return [control.textContent, control.ariaLabel, control.ariaExpanded].join();
}

export function ignoreDoubleTaps() {
  /** @type {{meaning: string | null, event: MouseEvent} | undefined} */
  let first;
  let byTouch = false;
  addEventListener(
    "pointerdown",
    ({ pointerType }) => {
      byTouch = pointerType === "touch";
    },
    true,
  );
  /** @param {MouseEvent} event Not every browser counts taps in `detail`, as all do clicks. */
  const isSecond = ({ detail, timeStamp, x, y }) =>
    detail > 1 ||
    (byTouch &&
      detail > 0 &&
      !!first &&
      timeStamp - first.event.timeStamp < WITHIN_MS &&
      Math.hypot(x - first.event.x, y - first.event.y) < WITHIN_PX);
  // Or a double click on a button would select the text that has come in its place.
  addEventListener("mousedown", (event) => {
    if (first?.meaning && event.detail > 1) event.preventDefault();
  });
  addEventListener(
    "click",
    (event) => {
      const meaning = meaningOf(event.target);
      if (first?.meaning && meaning !== first.meaning && isSecond(event)) {
        event.preventDefault();
        event.stopPropagation();
      } else first = { meaning, event };
    },
    true,
  );
}
