package manual_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"citewatch/docs"
	"citewatch/views/manual"
)

// A rendered manual has each page by its file's name.
type rendered map[string]*goquery.Document

func render(t *testing.T) rendered {
	t.Helper()
	names, err := fs.Glob(docs.Files, "*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := rendered{}
	for _, name := range names {
		page, err := manual.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		if pages[name], err = goquery.NewDocumentFromReader(strings.NewReader(page.HTML)); err != nil {
			t.Fatal(err)
		}
		if heading := pages[name].Find("h1").Text(); heading != page.Title {
			t.Errorf("%s has the title %q and the heading %q", name, page.Title, heading)
		}
	}
	return pages
}

// has reports whether a link on the page called from leads to a file, and to a heading if it names one.
func (pages rendered) has(from, link string) bool {
	name, anchor, hasAnchor := strings.Cut(link, "#")
	if name == "" {
		name = from
	}
	if page, isPage := pages[name]; isPage {
		return !hasAnchor || page.Find(`[id="`+anchor+`"]`).Length() == 1
	}
	_, err := fs.Stat(docs.Files, name)
	return err == nil
}

func attributes(page *goquery.Document, element, name string) []string {
	return page.Find(element).Map(func(_ int, s *goquery.Selection) string { return s.AttrOr(name, "") })
}

func TestEveryLinkInTheManualLeadsSomewhereAndTheIndexHasEveryPage(t *testing.T) {
	pages := render(t)
	indexed := attributes(pages[manual.Index], "a", "href")
	for name, page := range pages {
		if name != manual.Index && !slices.Contains(indexed, name) {
			t.Errorf("the index lacks %s", name)
		}
		for _, link := range append(attributes(page, "a", "href"), attributes(page, "img", "src")...) {
			if !strings.HasPrefix(link, "https://") && !pages.has(name, link) {
				t.Errorf("%s links to %s, which is not there", name, link)
			}
		}
	}
}

func TestEveryLinkIntoTheManualLeadsSomewhere(t *testing.T) {
	pages := render(t)
	for pattern, link := range map[string]*regexp.Regexp{
		"../*.templ":      regexp.MustCompile(`"([\w-]+\.md(?:#[^"]*)?)"`),
		"../../README.md": regexp.MustCompile(`\]\(docs/([^)]+)\)`),
	} {
		files, _ := filepath.Glob(pattern) // the patterns are valid
		found := 0
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range link.FindAllStringSubmatch(string(content), -1) {
				if found++; !pages.has("", match[1]) {
					t.Errorf("%s links to %s, which is not there", file, match[1])
				}
			}
		}
		if found == 0 {
			t.Errorf("found no link in %s", pattern)
		}
	}
}

func TestOnlyPagesCanBeLoaded(t *testing.T) {
	for _, name := range []string{"", "missing.md", "../README.md", "images", "images/screenshot.png", "docs.go"} {
		if _, err := manual.Load(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q gives %v", name, err)
		}
	}
}
