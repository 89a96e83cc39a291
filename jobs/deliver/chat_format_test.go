package deliver_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
	"citewatch/domain/text"
	"citewatch/domain/text/excerpt"
	"citewatch/jobs/deliver/chattest"
	"citewatch/views/chat"
	"citewatch/views/words"
)

const site = "https://citewatch.test"

// awkward are pieces that mean something to some service. TeX has its own rules, so a backslash and a dollar sign go only where it is not read.
var (
	awkward = []string{"@channel", "@here", "@everyone", "@all", "<!everyone>", "<!channel>", "<@U123>", "<#42>", "<t:1:R>", "<at>Ida</at>", "<https://a.test|click>",
		"[click](https://a.test)", "![x](https://a.test/x.png)", "*", "**", "_", "__", "~~", "~town", "#tag", "`", "```", "||", "|", "[", "]", "(", ")", "!", "&", "&amp;", "&#64;here",
		":smile:", ":", "# ", "> ", "- ", "-# ", "1. ", "+ ", "===", "\"", "\n", "\t", "\x00", "\xff", "\u2028", " ", " ", " ", "kelp", "Mörk", "海獭", "🦦"}
	awkwardOutsideTeX = slices.Concat(awkward, []string{`\`, `\*`, "$x$", "{{DATE(2020-01-01T00:00:00Z)}}"})
	awkwardLinks      = []string{"", "javascript:alert(1)", "https://doi.org/10.5555/same", "https://doi.org/10.5555/(a)<b>|c*_@here d", "https://user:key@a.test/", "https://a).test/",
		"https://a.test/?q=[1]&r=ö#`x`", "https://a.test/" + strings.Repeat("long", 240), "https://a.test/" + strings.Repeat("long", 600)}
)

// drawText is mostly short, and sometimes as long and as costly to escape as can be.
func drawText(r *rand.Rand, pieces []string) string {
	if r.IntN(8) == 0 {
		return strings.Repeat(pieces[r.IntN(len(pieces))], 1200)
	}
	var drawn strings.Builder
	for range r.IntN(12) {
		drawn.WriteString(pieces[r.IntN(len(pieces))])
	}
	return drawn.String()
}

func drawPost(r *rand.Rand) delivery.Post {
	post := delivery.Post{ProfileID: 7, Profile: "P" + drawText(r, awkwardOutsideTeX), More: r.IntN(2) * 240, At: time.Unix(1e9, 0)}
	for i := range 1 + r.IntN(30) {
		post.Papers = append(post.Papers, inbox.PublishedAlert{
			Paper: library.Paper{WorkID: library.WorkID(i + 1), Title: fmt.Sprintf("%sN%dN%s", awkward[r.IntN(len(awkward))], i, drawText(r, awkward)), Abstract: drawText(r, awkward),
				Authors: slices.Repeat([]string{drawText(r, awkwardOutsideTeX)}, r.IntN(2)*r.IntN(40)), Venue: drawText(r, awkwardOutsideTeX), Link: awkwardLinks[r.IntN(len(awkwardLinks))]},
			Reasons: []inbox.Reason{{Explanation: profile.Explanation{Kind: profile.Author, Author: "A" + drawText(r, awkwardOutsideTeX)}}},
		})
	}
	return post
}

// start is as much of a text as every service must show.
func start(s string) string {
	shown := []rune(text.Tidy(s))
	return strings.TrimRight(string(shown[:min(len(shown), 40)]), " ,;:.…")
}

func TestAnyPostFitsItsServiceAndStaysText(t *testing.T) {
	t.Parallel()
	const seeds uint64 = 30
	for _, service := range delivery.Services {
		split := false
		for seed := range seeds {
			post := drawPost(rand.New(rand.NewPCG(seed, 1)))
			if post.Service = service; service == delivery.SignedJSON {
				post.More = 0
			}
			parts, err := chat.Parts(post, site)
			if err == nil {
				err = checkParts(post, parts)
			}
			if err != nil {
				t.Fatalf("%s, seed %d: %v", service, seed, err)
			}
			split = split || len(parts) > 1
		}
		if !split {
			t.Errorf("no post to %s was split", service)
		}
	}
}

func closeToWeirs(nearest relevance.ExampleKind) inbox.Reason {
	return inbox.Reason{Explanation: profile.Explanation{Kind: profile.Seed, Work: 2, Title: "Weirs"}, Likeness: &inbox.Likeness{Nearest: nearest}}
}

func TestAPostNamesNoPaperThatWasOnlySavedOrLiked(t *testing.T) {
	t.Parallel()
	for _, kind := range []relevance.ExampleKind{relevance.Saved, relevance.Liked} {
		a := inbox.PublishedAlert{Paper: library.Paper{WorkID: 1, Title: "Eels"}, Reasons: []inbox.Reason{closeToWeirs(kind)}}
		parts, err := chat.Parts(delivery.Post{Service: delivery.Slack, Papers: []inbox.PublishedAlert{a}}, site)
		if err != nil || strings.Contains(parts[0].Body, "Weirs") {
			t.Errorf("a paper that was %s is named in %v (%v)", kind, parts, err)
		}
	}
}

func TestAReasonIsWordedForOthers(t *testing.T) {
	t.Parallel()
	given := func(e profile.Explanation, l *inbox.Likeness) inbox.Reason {
		return inbox.Reason{Explanation: e, Likeness: l}
	}
	seed := closeToWeirs(relevance.Seed)
	for want, a := range map[string]inbox.PublishedAlert{
		"Close to “Weirs”":                   {Reasons: []inbox.Reason{seed}},
		"Cites “Traps”":                      {Reasons: []inbox.Reason{seed, given(profile.Explanation{Kind: profile.Citation, Work: 3, Title: "Traps"}, nil)}},
		"Cites a paper by Bo, or a namesake": {Reasons: []inbox.Reason{given(profile.Explanation{Kind: profile.Citers, Author: "Bo", Doubtful: true}, nil)}},
		"New on a watched page":              {Reasons: []inbox.Reason{given(profile.Explanation{Kind: profile.URL, URL: "https://a.test/?key=1", Title: "Drafts"}, nil)}},
		"Matches the profile's keywords":     {Reasons: []inbox.Reason{given(profile.Explanation{Kind: profile.Keywords, Query: "eel", AtPubMed: true}, nil)}},
		"Close to what the profile is about": {Reasons: []inbox.Reason{given(profile.Explanation{Kind: profile.Seed, Title: "A secret plan"}, &inbox.Likeness{Nearest: relevance.Description})}},
		"Cites a tracked paper":              {Reasons: []inbox.Reason{given(profile.Explanation{Kind: profile.Citation}, nil)}},
	} {
		a.Paper = library.Paper{WorkID: 1, Title: "Eels"}
		parts, err := chat.Parts(delivery.Post{Service: delivery.SignedJSON, Papers: []inbox.PublishedAlert{a}}, site)
		if err != nil || !strings.Contains(parts[0].Body, `"reason":"`+want+`"`) {
			t.Errorf("expected %q in %v (%v)", want, parts, err)
		}
	}
}

func checkParts(post delivery.Post, parts []delivery.Part) error {
	var shown string
	var counted, links int
	for _, part := range parts {
		m, err := chattest.Read(post.Service, part.Body)
		if err != nil {
			return fmt.Errorf("%w in:\n%s", err, part.Body)
		}
		if len(m.Effects) > 0 {
			return fmt.Errorf("the service makes %q of:\n%s", m.Effects, part.Body)
		}
		if at := slices.IndexFunc(m.Links, func(link string) bool { return link == "https://a.test" || strings.Contains(link, "key") }); at >= 0 {
			return fmt.Errorf("it links to %s", m.Links[at])
		}
		shown, counted, links = shown+m.Text+"\n", counted+part.Papers, links+len(m.Links)
	}
	if counted != len(post.Papers)+post.More || links != len(post.Papers)+min(post.More, 1) {
		return fmt.Errorf("%d papers and %d more are counted as %d, with %d links", len(post.Papers), post.More, counted, links)
	}
	if strings.HasSuffix(strings.TrimSpace(shown), "and 240 more") != (post.More > 0) || strings.Count(shown, "and 240 more") > 1 {
		return fmt.Errorf("it leaves out %d, and says:\n%s", post.More, shown)
	}
	rest := shown
	for i, a := range post.Papers {
		if times := strings.Count(shown, fmt.Sprintf("N%dN", i)); times != 1 {
			return fmt.Errorf("paper %d is shown %d times in:\n%s", i, times, shown)
		}
		fields := []string{words.Title(a.Title), a.Venue, excerpt.Of(a.Abstract), a.Reasons[0].Author}
		if post.Service == delivery.SignedJSON {
			fields, rest = slices.Delete(fields, 1, 2), text.Tidy(rest)
		}
		for _, field := range fields {
			var found bool
			if _, rest, found = strings.Cut(rest, start(field)); !found {
				return fmt.Errorf("%q of paper %d is not shown as it is, or not in its place, in:\n%s", start(field), i, shown)
			}
		}
	}
	return nil
}
