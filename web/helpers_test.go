package web_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
	"citewatch/views/route"
	"citewatch/web/webtest"
)

// titles returns those of the papers that a page lists, in their order.
func titles(page webtest.Page) []string {
	return page.Find(".paper h3").Map(func(_ int, title *goquery.Selection) string { return strings.TrimSpace(title.Text()) })
}

func valuesOf(fields *goquery.Selection) []string {
	return fields.Map(func(_ int, field *goquery.Selection) string { return field.AttrOr("value", "") })
}

// makeFeed turns a profile's feed on, and returns its address.
func makeFeed(v webtest.Visitor, id profile.ID) string {
	return v.Post(route.Profile(id)+"/feed", "on", "yes").Find("#feed input[readonly]").AttrOr("value", "")
}

func linkEndingIn(t *testing.T, digest jobstest.Message, end string) string {
	t.Helper()
	at := slices.IndexFunc(digest.Links(), func(link string) bool { return strings.HasSuffix(link, end) })
	if at < 0 {
		t.Fatalf("no link ends in %s in:\n%s", end, digest.Text)
	}
	return digest.Links()[at]
}
