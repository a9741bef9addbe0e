// The page's language. Its messages are English until a catalogue has them.

const fetched = await fetch("/api/language").then((answer) => (answer.ok ? answer.json() : null), () => null);
export const language = fetched ?? { code: "en", messages: {}, forms: null, offered: ["en"] };
document.documentElement.lang = language.code;

const own = (english) => (Object.hasOwn(language.messages, english) ? language.messages[english] : null);
const filled = (template, blanks) => template.replace(/\{(\w+)\}/g, (whole, name) => blanks[name] ?? whole);

/** Write the message out at the call, since that is where it is found for the catalogues. */
export const t = (english, blanks = {}) => filled(own(english) || english, blanks);
export const known = (english) => own(english) || english;

export function plural(one, many, count, blanks = {}) {
  const form = language.forms?.[count < 200 ? count : 100 + (count % 100)];
  return filled(own(one)?.[form] || (count === 1 ? one : many), { count, ...blanks });
}

export const dateAndTime = (when) => new Date(when).toLocaleString(language.code === "en" ? [] : language.code, { dateStyle: "medium", timeStyle: "short" });
