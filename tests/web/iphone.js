// Makes Chromium as strict as the iPhones that families have. Tests read `said` and `locks`.

// What Safari 15.4 lacks. It lacks checkVisibility too, but Playwright needs that.
for (const [owner, names] of [
  [AbortSignal, "timeout any"],
  [Array, "fromAsync"],
  [Array.prototype, "toReversed toSorted toSpliced with"],
  [HTMLElement.prototype, "showPopover"],
  [HTMLFormElement.prototype, "requestSubmit"],
  [Map, "groupBy"],
  [Object, "groupBy"],
  [Promise, "try withResolvers"],
  [Set.prototype, "difference intersection isSubsetOf union"],
  [URL, "canParse parse"],
  [window, "OffscreenCanvas requestIdleCallback"],
]) {
  for (const name of names.split(" ")) delete owner[name];
}

{
  const isInTap = () => window.event?.type === "click" && window.event.isTrusted;

  // A tap is a click only on a control, on what listens for one, or on what has a pointer.
  const listening = new WeakSet();
  const listen = EventTarget.prototype.addEventListener;
  Element.prototype.addEventListener = function (name, ...rest) {
    if (name === "click" && ![document.body, document.documentElement].includes(this)) listening.add(this);
    listen.call(this, name, ...rest);
  };
  const isTarget = (one) => listening.has(one) || (one instanceof Element && (one.matches("a, button, input, label, select, summary, textarea") || getComputedStyle(one).cursor === "pointer"));
  addEventListener("click", (event) => event.composedPath().some(isTarget) || event.stopImmediatePropagation(), true);

  // Speech is dropped until it has been asked for in a tap, and so is what follows cancel() at once.
  Object.assign(window, { said: [], sentenceMs: 30 });
  let [maySpeak, isCancelling, queue, timer] = [false, false, [], null];
  const begin = () => {
    said.push(queue[0].text);
    timer = setTimeout(() => {
      const ended = queue.shift();
      if (queue.length) begin();
      ended.dispatchEvent(new Event("end"));
    }, sentenceMs);
  };
  speechSynthesis.speak = (utterance) => {
    if (!(utterance instanceof SpeechSynthesisUtterance)) throw new TypeError("that is no utterance");
    maySpeak ||= isInTap();
    if (maySpeak && !isCancelling && queue.push(utterance) === 1) begin();
  };
  speechSynthesis.cancel = () => {
    const [spoken] = queue; // those that wait behind it go without a word
    [queue, isCancelling] = [[], true];
    clearTimeout(timer);
    setTimeout(() => {
      isCancelling = false;
      spoken?.dispatchEvent(new Event("error"));
    }, 20);
  };

  // From Safari 16.4: the silent switch can be overridden, and an https page can keep the screen on.
  navigator.audioSession = { type: "auto" };
  window.locks = [];
  let mayLock = false;
  if (navigator.wakeLock) {
    navigator.wakeLock.request = async (kind) => {
      if (kind !== "screen") throw new TypeError("there is no such lock");
      mayLock ||= isInTap();
      if (document.hidden || !mayLock) throw new DOMException("Permission was denied", "NotAllowedError");
      const lock = { released: false, release: async () => void (lock.released = true) };
      locks.push(lock);
      return lock;
    };
  }
  window.setHidden = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    if (hidden) locks.forEach((lock) => lock.release());
    document.dispatchEvent(new Event("visibilitychange"));
  };
}
