package webtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"citewatch/domain/account"
	"citewatch/jobs/jobstest"
)

// A Browser is a headless Chromium. It finds things as people do, by their labels.
type Browser struct {
	site *Site
	t    testing.TB
	ctx  context.Context
}

// Browser opens a window with cookies of its own, or skips the test where there is no Chromium. In CI a missing one is a failure.
func (s *Site) Browser() *Browser { s.t.Helper(); return s.windowOf(&quickChromium) }

func (s *Site) windowOf(program *chromium) *Browser {
	s.t.Helper()
	shared, err := program.start()
	if errors.Is(err, errNoChromium) && os.Getenv("CI") == "" {
		s.t.Skip(err)
	}
	s.Must(err)
	ctx, stop := chromedp.NewContext(shared, chromedp.WithNewBrowserContext())
	s.t.Cleanup(stop)
	limited, cancel := context.WithTimeout(ctx, 8*time.Minute)
	s.t.Cleanup(cancel)
	b := &Browser{s, s.t, limited}
	b.do(chromedp.EmulateViewport(wide, 900))
	// Only one window can really have the focus.
	_, err = chromedp.Call(b.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	s.Must(err)
	return b
}

func (b *Browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.site.Must(chromedp.Do(b.ctx, steps...))
}

// evaluate calls a JavaScript function with arguments.
func evaluate[T any](b *Browser, function string, args ...string) (T, error) {
	list, _ := json.Marshal(append([]string{}, args...)) // strings always encode
	return chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, list), chromedp.EvalAwaitPromise))
}

// Visit opens a path or a whole address. An error page fails the test.
func (b *Browser) Visit(address string) {
	b.t.Helper()
	b.VisitFailure(address)
	b.refuseFailure("opening " + address)
}

// VisitFailure is Visit for an address that is meant to give an error page.
func (b *Browser) VisitFailure(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.site.BaseURL + strings.TrimPrefix(address, b.site.BaseURL)))
}

// refuseFailure ends the test if the page is the site's error page or the browser's own.
func (b *Browser) refuseFailure(step string) {
	b.t.Helper()
	if b.Count("#failure, body.neterror") > 0 {
		b.t.Fatalf("%s gave an error page:\n%s", step, b.Text())
	}
}

// Back presses the browser's back button, and waits for the page.
func (b *Browser) Back() {
	b.t.Helper()
	_, err := evaluate[bool](b, `() => { document.body.setAttribute("data-left", location.href); setTimeout(() => history.back(), 50); return true }`)
	b.site.Must(err)
	jobstest.Eventually(b.t, "going back opens a page", func() bool {
		arrived, _ := evaluate[bool](b, `() => document.readyState === "complete" && !document.body.hasAttribute("data-left")`) // it fails between pages
		return arrived
	})
	b.refuseFailure("going back")
}

// SignIn signs in through a one-time link.
func (b *Browser) SignIn(user account.User) {
	b.t.Helper()
	b.Visit(b.site.Link(account.SignIn, user))
	b.Press("Continue")
}

// Text returns what the page shows, on one line.
func (b *Browser) Text() string {
	text, _ := evaluate[string](b, `() => document.body.innerText`) // it fails while a page is loading, and then shows nothing
	return strings.Join(strings.Fields(text), " ")
}

// See waits until the page shows each phrase, in any letter case.
func (b *Browser) See(phrases ...string) {
	b.t.Helper()
	for _, phrase := range phrases {
		for started := time.Now(); !strings.Contains(strings.ToLower(b.Text()), strings.ToLower(phrase)); time.Sleep(50*time.Millisecond + time.Since(started)/10) {
			if time.Since(started) > time.Minute {
				b.t.Fatalf("expected %q in:\n%s", phrase, b.Text())
			}
		}
	}
}

const target = chromedp.CSS("[data-target]")

// aim marks the first of the elements whose text starts with label, within the innermost form, item or section that says within.
func (b *Browser) aim(elements, label, within string) {
	b.t.Helper()
	found, err := evaluate[bool](b, `(elements, label, within) => {
		document.querySelector("[data-target]")?.removeAttribute("data-target");
		const labelled = (scope) => {
			const fitting = [...scope.querySelectorAll(elements)].filter((e) => e.textContent.trim().startsWith(label) && e.checkVisibility());
			return fitting.find((e) => e.textContent.trim() === label) ?? fitting[0];
		};
		const scopes = within ? [...document.querySelectorAll("form, li, article, section")].filter((e) => e.textContent.includes(within)) : [document.body];
		const element = scopes.sort((a, b) => a.textContent.length - b.textContent.length).map(labelled).find(Boolean);
		(element?.control ?? element)?.setAttribute("data-target", "");
		return Boolean(element);
	}`, elements, label, within)
	if err != nil || !found {
		b.t.Fatalf("found no %s that says %q near %q (%v) in:\n%s", elements, label, within, err, b.Text())
	}
}

// Fill gives a value to the field with a label. For a list the value is the start of an option's text.
func (b *Browser) Fill(label, value string) {
	b.t.Helper()
	b.aim("label", label, "")
	_, err := evaluate[string](b, `(value) => {
		const field = document.querySelector("[data-target]");
		return field.value = field.options ? [...field.options].find((o) => o.text.startsWith(value) || o.value === value).value : value;
	}`, value)
	b.site.Must(err)
}

// Attach picks files for the field with a label.
func (b *Browser) Attach(label string, paths ...string) {
	b.t.Helper()
	b.aim("label", label, "")
	b.do(chromedp.SetUploadFiles(target, paths))
}

// Tap clicks something that changes the page in place, such as a checkbox or a button that htmx handles.
func (b *Browser) Tap(label, within string) {
	b.t.Helper()
	b.aim("button, label, summary", label, within)
	b.do(chromedp.Click(target))
}

// DoubleClick clicks a button twice in quick succession, as some people do with everything.
func (b *Browser) DoubleClick(label, within string) {
	b.t.Helper()
	b.aim("button", label, within)
	_, err := evaluate[bool](b, `() => {
		const button = document.querySelector("[data-target]");
		for (const detail of [1, 2]) button.dispatchEvent(new MouseEvent("click", { detail, bubbles: true, cancelable: true }));
		return true;
	}`)
	b.site.Must(err)
}

// SubmitTwice sends a button's form twice before an answer can come, as a second Enter would.
// It returns how many of the two the page let through.
func (b *Browser) SubmitTwice(label, within string) int {
	b.t.Helper()
	b.aim("button", label, within)
	sent, err := evaluate[int](b, `() => {
		const button = document.querySelector("[data-target]");
		let sent = 0;
		addEventListener("submit", (event) => event.defaultPrevented || sent++);
		for (const _ of [1, 2]) button.form.requestSubmit(button);
		return sent;
	}`)
	b.site.Must(err)
	return sent
}

// Press clicks a button or a link, and waits for the page that it leads to.
func (b *Browser) Press(label string) { b.t.Helper(); b.PressIn(label, "") }

// PressIn is Press for a label that recurs. within is some text near the one that is meant.
func (b *Browser) PressIn(label, within string) {
	b.t.Helper()
	b.aim("button, a", label, within)
	b.do(chromedp.Click(target))
	jobstest.Eventually(b.t, "pressing "+label+" opens a page", func() bool {
		arrived, _ := evaluate[bool](b, `() => document.readyState === "complete" && !document.querySelector("[data-target]")`) // it fails between pages
		return arrived
	})
	b.refuseFailure("pressing " + label)
}

// Type presses keys, once the page has its scripts.
func (b *Browser) Type(keys string) {
	b.t.Helper()
	jobstest.Eventually(b.t, "the page is loaded", func() bool {
		loaded, _ := evaluate[bool](b, `() => document.readyState === "complete"`) // it fails between pages
		return loaded
	})
	b.do(chromedp.KeyEvent(keys))
}

// Count returns how many elements a CSS selector finds.
func (b *Browser) Count(selector string) int {
	b.t.Helper()
	count, err := evaluate[int](b, `(selector) => document.querySelectorAll(selector).length`, selector)
	b.site.Must(err)
	return count
}

// Download returns the file that a link, or a button of a form, would have the browser save.
func (b *Browser) Download(label string) string {
	b.t.Helper()
	b.aim("button, a", label, "")
	file, err := evaluate[string](b, `async () => {
		const control = document.querySelector("[data-target]");
		const response = await fetch(control.href ?? control.form.action + "?" + new URLSearchParams(new FormData(control.form, control)));
		if (!response.headers.get("Content-Disposition")) throw new Error("no file came, but " + await response.text());
		return response.text();
	}`)
	b.site.Must(err)
	return file
}
