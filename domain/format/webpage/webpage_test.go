package webpage_test

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/format/webpage"
	"citewatch/domain/paper"
	"citewatch/testdata/sharedtest"
)

// All pages written out in these tests are invented.

var address = &url.URL{Scheme: "https", Host: "lab.example.org", Path: "/papers/"}

func parse(t *testing.T, body string) webpage.Page {
	t.Helper()
	page, err := webpage.Parse([]byte(body), "text/html", address)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func metas(pairs ...string) string {
	var head strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		fmt.Fprintf(&head, `<meta name="%s" content="%s">`, pair[0], pair[1])
	}
	return head.String()
}

func TestLandingPage(t *testing.T) {
	got := parse(t, metas(
		"Citation_Title", "Growth of &lt;i&gt;Vibrio ficta&lt;/i&gt;", "dc.title", "Bog Press",
		"citation_author", "Mörk, Ida", "citation_author_institution", "Bog Lab",
		"citation_author", "Rui Vale", "citation_author_institution", "Bog Lab",
		"citation_online_date", "2031/01/02", "citation_publication_date", "Apr 22, 2031",
		"citation_journal_title", "Bogs", "citation_firstpage", "3", "citation_lastpage", "9",
		"dc.identifier", "17", "dc.identifier", "doi:10.5555/FERN.12", "citation_arxiv_id", "3101.00042", "dc.description", "It grows.",
		"citation_reference", "citation_title=Reeds; a survey;citation_author=T. Oke;citation_publication_date=2020;citation_doi=10.5555/reed;",
		"citation_reference", "citation_journal_title=Fens; citation_author=T Oke, R Vale; citation_volume=4",
		"citation_reference", "Oke T (2019) Sedges.",
	)).Paper
	want := &paper.Record{
		ID: "10.5555/fern.12", DOI: "10.5555/fern.12", URL: address.String(), Title: "Growth of Vibrio ficta", Abstract: "It grows.",
		Authors: []string{"Ida Mörk", "Rui Vale"}, Affiliations: []string{"Bog Lab"}, Date: "2031-04-22", Venue: "Bogs", Pages: "3-9",
		Versions: []paper.ID{"arxiv:3101.00042"},
		References: []paper.Reference{
			{Title: "Reeds; a survey", Authors: []string{"T. Oke"}, Year: 2020, DOI: "10.5555/reed"},
			{Raw: "T Oke, R Vale, Fens, 4", Authors: []string{"T Oke", "R Vale"}},
			{Raw: "Oke T (2019) Sedges."},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestWhichPagesArePapers(t *testing.T) {
	for body, want := range map[string]bool{
		metas("bepress_citation_title", "Moss"):                                                           true,
		metas("eprints.title", "Moss"):                                                                    true,
		metas("DC.Title", "Moss", "prism.doi", "10.5555/fern.12"):                                         true,
		metas("dc.title", "Our lab", "dc.creator", "Ida Mörk"):                                            false,
		"<title>Just a moment: how moss keeps time</title><p>An essay":                                    false,
		metas("citation_title", "A", "citation_title", "B", "citation_title", "C", "citation_title", "D"): false,
	} {
		if got := parse(t, body).Paper != nil; got != want {
			t.Errorf("%s: is a paper is %v", body, got)
		}
	}
	if _, err := webpage.Parse([]byte("<title>Just a moment...</title>"), "", nil); !errors.Is(err, webpage.ErrBotWall) {
		t.Errorf("a challenge gives %v", err)
	}
}

func TestTitleAndFeedsInADeclaredEncoding(t *testing.T) {
	page := parse(t, "<meta charset=iso-8859-2><title>\xa3\xf3d\xbc</title><base href=/news/>"+
		`<link rel=alternate type="application/atom+xml" href=feed.xml><link rel=alternate hreflang=pl href=/pl>`)
	if page.Title != "Łódź" || !slices.Equal(page.Feeds, []string{"https://lab.example.org/news/feed.xml"}) {
		t.Errorf("got %+v", page)
	}
}

const moss, reeds = "Moss grows slowly on cold stone", "Reed beds shelter young eels"

// layouts list two papers each. MOSS and REEDS stand for their titles.
var layouts = map[string]string{
	"linked titles": `<ul><li><a href=a.pdf>MOSS</a><li><a href=b.pdf>REEDS</a></ul>`,
	"cards": `<div><div><div class=title>MOSS</div><a href=/ida>Ida Mörk</a><ul><li><a href=a.pdf>PDF</a></ul></div>
		<div><div class=title>REEDS</div><ul><li><a href=b.pdf>PDF</a></ul></div></div>`,
	"table rows": `<table><tr><td><a href=a.pdf><img src=a.png></a><td><b>MOSS</b><br><b>Ida Mörk</b>
		<tr><td><a href=b.pdf>Download the paper</a><td><b>REEDS</b></table>`,
	"headings": `<h2>Selected recent journal publications</h2><h3>MOSS</h3><p>Ida Mörk<p><a href=a.pdf>pdf</a>
		<h3>REEDS</h3><p>Rui Vale<p><a href=b.pdf>pdf</a>`,
	"quotations": `<p>I. Mörk, “MOSS,” <i>Journal of Bogs and Fens</i>. <a href=a.pdf>[pdf]</a><p>R. Vale, "REEDS". <a href=b.pdf>[pdf]</a>`,
	"citations on lines": `Mörk, I., Vale, R. (2031). MOSS. Bogs 3, 1-9. <a href=a.pdf>pdf</a><br>
		Rui Vale and Tam Oke. REEDS. In Proceedings of Fens, 2030. <a href=b.pdf>pdf</a>`,
	"citations with initials": `<ol><li>I. Mörk and R. Vale, MOSS. <a href=a.pdf>pdf</a><li>Vale, R., Oke, T. REEDS [<a href=b.pdf>pdf</a>]</ol>`,
	"paragraphs of lines":     `MOSS<br>Ida Mörk, Rui Vale<br><a href=a.pdf>pdf</a><br><br>REEDS<br>Tam Oke<br><a href=b.pdf>pdf</a>`,
}

func TestEachLinkGetsTheTitleOfItsEntry(t *testing.T) {
	want := []webpage.Link{{URL: address.String() + "a.pdf", Text: moss, PDF: true}, {URL: address.String() + "b.pdf", Text: reeds, PDF: true}}
	for name, layout := range layouts {
		if got := parse(t, strings.NewReplacer("MOSS", moss, "REEDS", reeds).Replace(layout)).Links; !slices.Equal(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWhichLinksAreKept(t *testing.T) {
	got := parse(t, `<nav><a href=/teaching>Courses that I have taught</a></nav><a href=cv.pdf>CV</a><a href=#top>top</a>
		<ul><li><a href="/p/7?via=a#abstract">`+moss+`</a>, <a href=https://vale.example.org/~rui>Rui Vale</a>
			<a href=/p/7?via=b>more</a> <a href=http://arxiv.org/abs/3101.00042v2>arXiv</a> <a href=https://arxiv.org/pdf/3101.00042>PDF</a>
			<a href=talk.pdf>slides</a> <a href=https://github.com/ida/moss>repo</a> <a href=fig.png>figure</a> <a href=mailto:ida@example.org>mail</a>
		<li>`+reeds+`. doi:10.5555/REED.1.
		<li><a class=title href=https://doi.org/bcd234>Backpressure Flow Control</a><p>doi:10.5555/flow
		<li><a href=/p/9>Peat Core Dating</a>. Made with friends from the fen.</ul>
		<footer><a href=/imprint>Who runs this site</a></footer><script>"10.5555/script"</script>`).Links
	want := []webpage.Link{
		{URL: "https://lab.example.org/p/7", Text: moss},
		{URL: "http://arxiv.org/abs/3101.00042v2", ID: "arxiv:3101.00042", Text: moss},
		{URL: "https://doi.org/10.5555/reed.1", ID: "doi:10.5555/reed.1", Text: reeds},
		{URL: "https://doi.org/bcd234", ID: "doi:10.5555/flow", Text: "Backpressure Flow Control"},
		{URL: "https://lab.example.org/p/9", Text: "Peat Core Dating"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestArXivListing(t *testing.T) {
	const item = `<dt><a name=item>[1]</a><a href="/abs/%[1]s" title=Abstract>arXiv:%[1]s</a>
		[<a href="/pdf/%[1]s">pdf</a>, <a href="https://arxiv.org/html/%[1]sv1">html</a>, <a href="/format/%[1]s">other</a>]</dt>
		<dd><div class=meta><div class='list-title mathjax'><span class=descriptor>Title:</span> %[2]s</div>
		<div class=list-authors><a href="https://arxiv.org/a/mork_i_1">Ida Mörk</a></div></div></dd>`
	listing := `<a href="/list/cs.AI/recent?skip=50">51-100</a><dl><h3>Thu, 2 Jan 2031 (showing 2 of 2 entries)</h3>` +
		fmt.Sprintf(item, "3101.00042", moss) + fmt.Sprintf(item, "3101.00043", "Eels") + "</dl>"
	want := []webpage.Link{
		{URL: "https://arxiv.org/abs/3101.00042", ID: "arxiv:3101.00042", Text: moss},
		{URL: "https://arxiv.org/abs/3101.00043", ID: "arxiv:3101.00043", Text: "Eels"},
	}
	for _, from := range []*url.URL{{Scheme: "https", Host: "arxiv.org", Path: "/list/cs.AI/recent"}, nil} {
		if page, err := webpage.Parse([]byte(listing), "", from); err != nil || !slices.Equal(page.Links, want) {
			t.Errorf("from %v: got %+v, %v", from, page.Links, err)
		}
	}
}

func TestRealPublicationListsHaveATitleForEveryPaper(t *testing.T) {
	for _, name := range []string{"barron", "greene-lab", "al-folio", "16eagle"} {
		body, err := os.ReadFile(sharedtest.Path(t, "wire/publists/"+name+".html"))
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range parse(t, string(body)).Links {
			if (l.ID != "" || l.PDF) && l.Text == "" {
				t.Errorf("%s: no title for %s", name, l.URL)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, layout := range layouts {
		f.Add([]byte(layout))
	}
	f.Add([]byte(metas("citation_title", "Moss", "citation_reference", ";citation_title=;citation_doi=10.5555/x")))
	f.Fuzz(func(t *testing.T, body []byte) {
		page, _ := webpage.Parse(body, "", address)
		for _, l := range page.Links {
			if !strings.HasPrefix(l.URL, "http") {
				t.Errorf("got %+v", l)
			}
		}
	})
}
