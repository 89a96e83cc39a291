package webtest

import (
	_ "embed" // for axe-core
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

//go:embed vendor/axe.min.js
var axe string

// The widths at which pages are looked at.
const (
	wide  = 1100
	phone = 360
)

// Audit fails the test unless the page passes axe-core wide in light and on a phone in dark, and fits the phone's width.
// Audits are slow, so a run with -short leaves them out.
// If CITEWATCH_SCREENSHOTS names a folder, both views are saved there.
func (b *Browser) Audit(name string) {
	b.t.Helper()
	if testing.Short() {
		return
	}
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](axe+";true"))
	b.site.Must(err)
	views := []struct {
		width  int64
		scheme string
	}{{phone, "dark"}, {wide, "light"}}
	defer b.do(chromedp.EmulateViewport(wide, 800))
	for _, view := range views {
		b.do(chromedp.EmulateViewport(view.width, 800))
		scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.scheme}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme})
		b.site.Must(err)
		faults, err := evaluate[[]string](b, `async () => {
			const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
			const faults = violations.map((v) => v.help + ": " + v.nodes[0].html);
			return document.documentElement.scrollWidth > innerWidth ? [...faults, "it is wider than the window"] : faults;
		}`)
		b.site.Must(err)
		for _, fault := range faults {
			b.t.Errorf("%s, %d pixels wide, %s: %s", name, view.width, view.scheme, fault)
		}
		if folder := os.Getenv("CITEWATCH_SCREENSHOTS"); folder != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			b.site.Must(err)
			b.site.Must(os.WriteFile(filepath.Join(folder, name+"-"+view.scheme+".png"), picture, 0o644))
		}
	}
}

// AuditEmail is Audit for the HTML of a message.
func (b *Browser) AuditEmail(name, html string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.site.Internet.Put("/email", html)))
	b.Audit(name)
}
