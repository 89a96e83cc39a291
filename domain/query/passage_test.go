package query_test

import (
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/query"
)

// All sentences here are invented.

func whyInBody(t *testing.T, input, body string) []query.Evidence {
	t.Helper()
	return query.Why(mustParse(t, input), query.Analyse(paper.Record{Title: "Radio tags on otters", Sections: []paper.Section{{Text: body}}}))
}

func TestAPurposePicksTheQuote(t *testing.T) {
	const body = "We fitted radio tags in May. Radio tags are small. However, they fail to transmit under water. Nets fail to hold.\n" +
		"Unlike collars, radio tags stay on. The advantage of radio tags is their price."
	for purpose, want := range map[string]string{
		"limitations": "[Radio tags] are small. However, they [fail to] transmit under water.",
		"comparisons": "[Unlike] collars, [radio tags] stay on.",
		"advantages":  "The [advantage] of [radio tags] is their price.",
	} {
		evidence := whyInBody(t, `"radio tag" purpose:`+purpose, body)
		best, got := evidence[len(evidence)-1], ""
		for _, stretch := range best.Quote {
			if stretch.Marked {
				stretch.Text = "[" + stretch.Text + "]"
			}
			got += stretch.Text
		}
		if got != want || best.Section != "body" || string(best.Purpose) != purpose {
			t.Errorf("%s: got %q from the %s, want %q", purpose, got, best.Section, want)
		}
	}
}

func TestAptness(t *testing.T) {
	const apt = "Radio tags on otters cannot be read."
	filler := strings.Repeat(" on the far side of the bay", 3)
	for name, c := range map[string]struct{ better, worse string }{
		"a cue beats none":          {apt, "Radio tags on otters can be read."},
		"both terms beat one":       {apt, "Radio tags on seals cannot be read."},
		"close terms beat far ones": {"Radio tags on otters cannot be read" + filler + ".", "Radio tags cannot be read" + filler + " on otters."},
		"two windows beat one":      {apt + "\n" + apt, apt},
		"one good beats many poor":  {apt, strings.Repeat("Radio tags on seals cannot be read.\n", 50)},
	} {
		aptness := func(body string) float64 {
			return query.Aptness(whyInBody(t, `"radio tag" otter purpose:limitations`, body))
		}
		if better, worse := aptness(c.better), aptness(c.worse); better <= worse || better > 1 {
			t.Errorf("%s: got %.3f against %.3f", name, better, worse)
		}
	}
}

func TestAWindowIsCutFromAnEndlessSentence(t *testing.T) {
	filler := strings.Repeat("and só on ", 300)
	evidence := whyInBody(t, "tag purpose:limitations", filler+"tags fail to work "+filler)
	quote := evidence[len(evidence)-1].Quote.String()
	if !strings.HasPrefix(quote, "…") || !strings.HasSuffix(quote, "…") || !strings.Contains(quote, "tags fail to work") || len(quote) > 400 {
		t.Errorf("got %q", quote)
	}
}
