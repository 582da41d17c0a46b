// House rules, as ListGames describes them: the lobby's fields, and those in force in a game.

import { checkbox, field, h, select } from "./dom.js";
import { spaced } from "./words.js";

/** @typedef {import("./types.js").GameInfo} GameInfo */
/** @typedef {import("./types.js").wire.HouseRuleJson} Rule */

/**
 * A custom game's options are known only by their defaults.
 * @returns {Rule[]}
 */
function rulesOf(/** @type {GameInfo} */ { houseRules = [], custom }) {
  if (!custom || custom.cardTable) return houseRules;
  return Object.entries(custom.options ?? {})
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, defaultValue]) => ({ name, label: spaced(name), defaultValue }));
}

const usual = (/** @type {Rule} */ rule, players) =>
  rule.defaultByPlayers?.[players] ?? rule.defaultValue;
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @returns {Record<string, any>} Every rule's value, given or not. */
export function withDefaults(/** @type {GameInfo} */ info, given, players) {
  const entry = (rule) => [rule.name, given?.[rule.name] ?? usual(rule, players)];
  return Object.fromEntries(rulesOf(info).map(entry));
}

/** @returns {{text: string, meaning?: string}[]} The rules that differ from the usual ones. */
export function inForce(/** @type {GameInfo} */ info, given, players) {
  const values = withDefaults(info, given, players);
  const describe = ({ name, label, meaning, choices }) => {
    const value = values[name];
    if (value === true) return { text: label, meaning };
    if (value === false) return { text: `${label}: no` };
    const choice = choices?.find((each) => each.value === value);
    return { text: `${label}: ${choice?.label ?? asText(value)}`, meaning };
  };
  return rulesOf(info)
    .filter((rule) => !isSame(values[rule.name], usual(rule, players)))
    .map(describe);
}

/** A form's fields, filled in with `given`. `rulesIn` reads them. */
export function ruleFields(/** @type {GameInfo} */ info, given = {}) {
  const rules = rulesOf(info);
  const entry = (rule) =>
    h(".rule", {}, control(rule, given[rule.name]), rule.meaning && h("small", {}, rule.meaning));
  const box = h(".rules", { oninput: () => exclude() }, rules.map(entry));
  const inputs = [...box.querySelectorAll("[name]")];
  const isSet = (input) => (input.type === "checkbox" ? input.checked : input.value !== "");
  const exclude = () => {
    for (const input of inputs) input.disabled = false;
    for (const [at, { excludes = [] }] of rules.entries()) {
      if (inputs[at].disabled || !isSet(inputs[at])) continue;
      for (const name of excludes)
        inputs[rules.findIndex((it) => it.name === name)].disabled = true;
    }
  };
  exclude();
  return box;
}

function control(/** @type {Rule} */ rule, given) {
  const { label, defaultValue, choices, min, max } = rule;
  const name = `rule ${rule.name}`;
  if (typeof defaultValue === "boolean") {
    return checkbox(label, { name, checked: given ?? defaultValue });
  }
  if (choices) {
    const options = choices.map((each) => [asText(each.value), each.label]);
    return select(label, options, asText(given ?? defaultValue), { name });
  }
  const kind = typeof defaultValue === "number" && {
    type: "number",
    min,
    max,
    step: max ? 1 : "any",
  };
  const placeholder = rule.defaultByPlayers ? "usual" : asText(defaultValue);
  const value = given === undefined ? null : asText(given);
  return field(label, h("input", { name, placeholder, value, autocomplete: "off", ...kind }));
}

/** @returns {Record<string, any>} What the form changes. */
export function rulesIn(/** @type {FormData} */ form, /** @type {GameInfo} */ info, players) {
  const read = (/** @type {Rule} */ rule) => {
    const text = /** @type {string} */ (form.get(`rule ${rule.name}`));
    if (typeof rule.defaultValue === "boolean") return text !== null;
    if (!text) return usual(rule, players);
    if (typeof rule.defaultValue === "number") return Number(text);
    try {
      return typeof rule.defaultValue === "string" ? text : JSON.parse(text);
    } catch {
      throw new Error(`"${rule.label}" takes JSON, such as ${asText(rule.defaultValue)}`);
    }
  };
  const changed = rulesOf(info).filter((rule) => !isSame(read(rule), usual(rule, players)));
  return Object.fromEntries(changed.map((rule) => [rule.name, read(rule)]));
}
