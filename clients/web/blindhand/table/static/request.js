// Shows the request that this position makes, to copy as JSON or as a curl command.

import { token, urlOf } from "./api.js";
import { h, openDialog, select } from "./dom.js";

const FORMS = ["curl", "JSON"];

/**
 * @param {{request: object | null, hint?: object}} source Holds the very request that the hint on the screen
 *   answers, or would. It has the person's view, so no secret.
 */
export function requestButton(source) {
  return h("button", { onclick: () => showRequest(source.request, source.hint) }, "Request");
}

function asCurl(method, request) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const lines = [
    `curl ${quoted(urlOf(`BotService/${method}`))}`,
    "-H 'Content-Type: application/json'",
    token() && '-H "Authorization: Bearer $BLINDHAND_TOKEN"',
    `-d ${quoted(JSON.stringify(request))}`,
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}

function showRequest(request, hint) {
  if (!request) return openDialog("The request", h("p", {}, "There is nothing to decide here."));
  const { toMove = request.seat } = Object.values(request.state)[0];
  const methods = toMove === request.seat ? ["ChooseMove", "Hint"] : ["Hint"];
  const chosen = { method: hint ? "Hint" : methods[0], form: FORMS[0] };
  const text = h("textarea", { readonly: true, rows: 14, "aria-label": "The request" });
  const status = h("span", { role: "status" });

  const write = () => {
    const isCurl = chosen.form === "curl";
    text.value = isCurl ? asCurl(chosen.method, request) : JSON.stringify(request, null, 2);
    status.textContent = "";
  };
  const choice = (label, name, values) => {
    const onchange = ({ target }) => {
      chosen[name] = target.value;
      write();
    };
    const options = values.map((value) => [value, value]);
    return select(label, options, chosen[name], { onchange });
  };
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text.value);
      status.textContent = "Copied.";
    } catch {
      text.select(); // browsers keep the clipboard from pages on plain HTTP, except on loopback
      status.textContent = "Selected: now copy it.";
    }
  };

  write();
  openDialog(
    "The request",
    h("p", {}, "This position, as this page sends it. It holds only what you can see."),
    h(".row", {}, choice("Method", "method", methods), choice("Form", "form", FORMS)),
    text,
    h(".row", {}, h("button.primary", { onclick: copy }, "Copy"), status),
  );
}
