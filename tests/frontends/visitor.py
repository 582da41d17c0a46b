"""A person at the browser table, who uses only what is on the screen."""

import contextlib
import json
import os
import random
import shutil

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 30_000
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
LARGER_PHONE = {"width": 390, "height": 844}

# Every redraw clears the mark, even one of the prompt alone.
_MARK_STALE = "document.querySelector('.prompt').dataset.stale = true"
# Filling in and pressing through the page's own elements spares the browser drawing each step.
_FILL = """(form, fields) => {
    form.querySelector("details").open = true;
    for (const [text, value] of Object.entries(fields)) {
        const isIt = (label) => (label.querySelector("span") ?? label).textContent === text;
        const { control } = [...form.querySelectorAll("label")].find(isIt);
        const option = [...(control.options ?? [])].find((it) => it.text === String(value));
        control[control.type === "checkbox" ? "checked" : "value"] = option?.value ?? value;
        control.dispatchEvent(new Event("input", { bubbles: true }));
    }
}"""
_REQUEST = """() => {
    const tools = [...document.querySelectorAll(".tools button")];
    tools.find((it) => it.innerText === "Request").click();
    const dialog = document.querySelector("dialog[open]");
    const form = [...dialog.querySelectorAll("select")].at(-1);
    form.value = "JSON";
    form.dispatchEvent(new Event("change"));
    dialog.close();
    return dialog.querySelector("textarea").value;
}"""
_DEAL = "form => form.querySelector('.start > button').click()"
_PLAY_AT_ONCE = "pace => { pace.value = 'instant'; pace.dispatchEvent(new Event('change')) }"
_CLICK = f"""place => {{
    {_MARK_STALE};
    document.querySelectorAll(".felt .choice")[place].click();
}}"""
UNTIL_A_CHOICE = f"""async () => {{
    const isStale = () => document.querySelector(".prompt[data-stale]");
    const count = (what) => (isStale() ? 0 : document.querySelectorAll(`.table ${{what}}`).length);
    const deadline = Date.now() + {PATIENCE_MS};
    while (!count(".felt .choice") && !count(".result")) {{
        if (Date.now() > deadline) throw new Error(`stuck at: ${{document.body.innerText}}`);
        await new Promise((resolve) => setTimeout(resolve, 10));
    }}
    return count(".result") ? null : [count(".prompt .choice"), count(".felt .choice")];
}}"""


# Touches a card or a pile, which nothing may cover, or else presses a button.
TOUCH = f"""(share) => {{
    const isBegun = document.querySelector(".prompt [data-key=back]");
    const [cards, buttons] = [".card-table .choice:not([aria-pressed])", ".prompt .choice"].map(
        (what) => [...document.querySelectorAll(what)]);
    const joining = cards.filter((it) => it.matches(".joins"));
    const among = [isBegun ? joining : cards, buttons].find((it) => it.length > 0);
    // Drawing from the first pile brings the end nearer.
    const isPile = among[0].dataset.key.startsWith("pile ");
    const chosen = among[isPile ? 0 : Math.floor(share * among.length)];
    chosen.scrollIntoView({{ block: "center" }});
    const {{ left, top, height }} = chosen.getBoundingClientRect();
    const under = document.elementFromPoint(left + 10, top + height / 2);
    if (!chosen.contains(under)) throw new Error(`covered: ${{chosen.outerHTML}}`);
    {_MARK_STALE};
    chosen.click();
    return among !== buttons;
}}"""
# Hints and reviews are the expert's, which a test has no time for.
THINK_BRIEFLY = """(() => {
    const stringify = JSON.stringify;
    const isAdvice = (it) => it?.seatNames && it.seed !== undefined && (it.state || it.record);
    JSON.stringify = (value, ...rest) =>
        stringify(isAdvice(value) ? { ...value, limits: { playouts: 40 } } : value, ...rest);
})()"""


@contextlib.contextmanager
def open_browser():
    """The Chromium that CHROMIUM names, or else the one on the PATH."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert path, "install Chromium, or set CHROMIUM to its path"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-software-rasterizer"]
        )


class Visitor:
    def __init__(self, browser, url, **context):
        self.url = url
        usual = {"viewport": DESKTOP, "reduced_motion": "reduce", "service_workers": "block"}
        self.context = browser.new_context(**usual | context)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page = self.context.new_page()
        self.rng = random.Random(0)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._hear)
        self.prompt = self.page.get_by_role("region", name="Prompt")
        self.hand = self.page.get_by_role("region", name="Your hand")
        self.choices = self.page.locator(".felt .choice")
        self.result = self.page.get_by_role("list", name="Final scores")
        self.banner = self.page.locator("#trouble")

    def _hear(self, line):
        if line.type == "error" and not line.location["url"].endswith("/favicon.ico"):
            self.errors.append(line.text)

    def leave(self, url):
        """Forgets everything, ready for a visit to `url`, and returns the console's errors."""
        for page in self.context.pages[1:]:
            page.close()
        self.page.unroute_all(behavior="ignoreErrors")
        self.url = url
        self.store({})
        if self.page.viewport_size != DESKTOP:
            self.page.set_viewport_size(DESKTOP)
        self.rng.seed(0)
        errors, self.errors[:] = list(self.errors), []
        return errors

    def open_form(self, title, cards=None, rules=None):
        self.page.goto(f"{self.url}/#lobby")
        form = self.page.locator(f'form[aria-label="{title}"]')
        form.evaluate(_FILL, ({"Cards": cards} if cards else {}) | (rules or {}))
        return form

    def deal(self, title, players=2, level="Beginner", seed="table", cards=None, rules=None):
        fields = {"Players": players, "Bots": level, "Seed, to repeat a deal": seed}
        form = self.open_form(title, cards, fields | (rules or {}))
        form.evaluate(_DEAL)
        self.page.locator(".tools select").evaluate(_PLAY_AT_ONCE)
        self.has_a_choice()

    def has_a_choice(self):
        """Waits for the person's turn or the end, and tells which."""
        return self.page.evaluate(UNTIL_A_CHOICE) is not None

    def act(self, deed):
        """Does something that redraws the table. `has_a_choice` then waits for the new one."""
        self.has_a_choice()
        self.page.evaluate(_MARK_STALE)
        deed()

    def click_at_random(self, most_clicks):
        """Half the time it takes the prompt's own choices, so that begun moves get finished."""
        for _ in range(most_clicks):
            if (counts := self.page.evaluate(UNTIL_A_CHOICE)) is None:
                return
            in_prompt, in_all = counts  # the prompt's come first
            among = in_prompt if in_prompt and self.rng.random() < 0.5 else in_all
            self.page.evaluate(_CLICK, self.rng.randrange(among))

    def touch_at_random(self, most_touches):
        """Plays by touching cards wherever it can, and returns how many it touched."""
        cards = 0
        for _ in range(most_touches):
            if not self.has_a_choice():
                break
            cards += self.page.evaluate(TOUCH, self.rng.random())
        return cards

    def think_briefly(self):
        """Until the page is loaded again."""
        self.page.evaluate(THINK_BRIEFLY)

    def click_until(self, wanted):
        """Plays on until the person is offered that."""
        while self.has_a_choice() and not wanted.count():
            self.click_at_random(1)
        assert wanted.count(), "the game ended first"

    def button(self, name, **how):
        return self.page.get_by_role("button", name=name, **how)

    def saved(self, name):
        return json.loads(self.page.evaluate("key => localStorage[key]", f"blindhand.{name}"))

    def forgive(self, text):
        """Console errors that the test has brought about on purpose."""
        self.errors[:] = [error for error in self.errors if text not in error]

    def take_hint(self):
        """Returns the server's answer."""
        assert self.has_a_choice()
        with self.page.expect_response("**/Hint") as answer:
            self.page.keyboard.press("h")
        expect(self.page.locator(".candidates")).to_be_visible()
        return answer.value.json()

    def copy_request(self, form):
        expect(self.page.locator(".prompt:not([data-stale], .waiting)")).to_be_visible()
        self.button("Request").click()
        dialog = self.page.get_by_role("dialog")
        dialog.get_by_label("Form").select_option(form)
        dialog.get_by_role("button", name="Copy").click()
        expect(dialog.get_by_role("status")).to_have_text("Copied.")
        copied = self.page.evaluate("navigator.clipboard.readText()")
        dialog.get_by_role("button", name="Close").click()
        return copied

    def state(self):
        expect(self.page.locator(".prompt:not([data-stale], .waiting)")).to_be_attached()
        return json.loads(self.page.evaluate(_REQUEST))["state"]

    def save_record(self):
        with self.page.expect_download() as saving:
            self.page.get_by_role("button", name="Save the record").click()
        return json.loads(saving.value.path().read_text())

    def replay(self, referee):
        """The referee's last word on the record that the page saves."""
        record = self.save_record()
        state = record["start"]
        for move in record["moves"]:
            table = referee.apply_move(state=state, move=move)
            state = table.state
        return table

    def store(self, entries):
        self.page.goto(f"{self.url}/icon.svg")  # of the same origin, and with no script
        texts = {key: json.dumps(entry) for key, entry in entries.items()}
        self.page.evaluate("it => { localStorage.clear(); Object.assign(localStorage, it) }", texts)

    def overflows_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")
