package paper_test

import (
	"reflect"
	"slices"
	"testing"

	"citewatch/domain/paper"
)

const (
	mossAbstract = "We sampled moss on forty stone walls over three winters and found that cover rises with shade " +
		"and falls with salt spray, whatever the age of the wall or the kind of stone."
	revisedMossAbstract = "We sampled moss on forty stone walls over three winters and found that cover rises with shade " +
		"but not with rain, so that builders can foretell where growth will be thickest."
	pollenAbstract = "Pollen in lake mud records the clearing of upland forest. Counts from nine cores date it " +
		"to four centuries before any written source mentions farming in these valleys."
)

var (
	article = paper.Record{Title: "Shade and salt spray govern moss cover on coastal stone walls",
		Authors: []string{"Ida Mörk", "Rhea Vale", "Jan van Dyk"}, Date: "2031-09",
		Venue: "Journal of Wall Ecology", Volume: "12", Issue: "3", Pages: "101-119"}
	preprint = paper.Record{Title: article.Title, Authors: article.Authors, Date: "2031-01-05", Venue: "bioRxiv", DOI: "10.1101/31.1"}
)

// An edit changes one thing about a record.
type edit func(*paper.Record)

func with(r paper.Record, edits ...edit) paper.Record {
	for _, change := range edits {
		change(&r)
	}
	return r
}

func title(s string) edit       { return func(r *paper.Record) { r.Title = s } }
func doi(s string) edit         { return func(r *paper.Record) { r.DOI = s } }
func arxiv(s string) edit       { return func(r *paper.Record) { r.ArXiv = s } }
func abstract(s string) edit    { return func(r *paper.Record) { r.Abstract = s } }
func pages(s string) edit       { return func(r *paper.Record) { r.Pages = s } }
func dated(d paper.Date) edit   { return func(r *paper.Record) { r.Date = d } }
func by(authors ...string) edit { return func(r *paper.Record) { r.Authors = authors } }
func in(venue, volume string) edit {
	return func(r *paper.Record) { r.Venue, r.Volume, r.Issue, r.Pages = venue, volume, "", "" }
}

var retitled = title("What grows on a coastal wall? Moss cover in the shade")

var (
	zambia   = with(article, title("Prevalence of hookworm among schoolchildren in Zambia"), doi("10.5555/z"), in("Worm Letters", "3"))
	gambia   = with(article, title("Prevalence of hookworm among schoolchildren in Gambia"), doi("10.5556/g"), in("Tropical Notes", "8"))
	protocol = with(preprint, title("Moss dressings for burns in children: protocol for a randomised trial"))
	trial    = with(article, title("Moss dressings for burns in children: a randomised trial"))
)

var comparisons = []struct {
	name string
	a, b paper.Record
	want paper.Relation
}{
	{"a catalogue's notes", article, with(article, title("<p>"+article.Title+"</p>. [Review] [33 refs]")), paper.SamePublication},
	{"a slip", article, with(article, title("Shade and saltspray govren moss cover on coastal stone walls"), pages("")), paper.SamePublication},
	{"Greek letters and their names", with(article, title("TGF-β and IFN-γ in carp gills"), in("", "")),
		with(article, title("TGF-beta and IFN-gamma in carp gills"), doi("10.5555/carp")), paper.SamePublication},
	{"a cut title", article, with(article, title("Shade and salt spray govern moss cov")), paper.SamePublication},
	{"abbreviations", article, with(article, in("J Wall Ecol", ""), by("Mörk I", "Vale R", "Dyk J van")), paper.SamePublication},
	{"a range that lost its start", article, with(article, pages("Suppl-19")), paper.SamePublication},
	{"an article's number for pages", article, with(article, pages("e40012")), paper.SamePublication},
	{"a translated title", article, with(article, title("Schatten und Salz bestimmen den Moosbewuchs")), paper.SamePublication},
	{"a mistyped DOI", with(article, doi("10.5555/we.1")), with(article, doi("10.5555/we1")), paper.SamePublication},
	{"a preprint's new title", preprint, with(preprint, title("Walls")), paper.SamePublication},
	{"a preprint's revision", with(preprint, doi("10.21203/rs.7/v1")), with(preprint, doi("10.21203/rs.7/v2")), paper.SamePublication},

	{"a preprint and its article", preprint, article, paper.SameWork},
	{"an article without authors", preprint, with(article, by()), paper.SameWork},
	{"a meeting and a journal", article, with(article, in("Proceedings of the Wall Workshop", ""), dated("2030")), paper.SameWork},
	{"two servers", preprint, with(preprint, in("SSRN", ""), doi("10.2139/ssrn.7")), paper.SameWork},
	{"a declared version", with(preprint, title("Walls")),
		with(article, func(r *paper.Record) { r.Versions = []paper.ID{"doi:10.1101/31.1"} }), paper.SameWork},
	{"numbered versions", with(article, doi("10.5555/openres.925.1"), title(article.Title+" [version 1; peer review: awaiting peer review]")),
		with(article, doi("10.5555/openres.925.2"), title(article.Title+" [version 2; peer review: 2 approved]"), dated("2032-02")), paper.SameWork},
	{"a retitled version", with(article, doi("10.5555/life.91234.1"), abstract(mossAbstract)),
		with(article, doi("10.5555/life.91234.2"), title(article.Title+" in Wales and Cornwall"), abstract(mossAbstract)), paper.SameWork},
	{"a review's update", with(article, doi("10.5555/CD0042")), with(article, doi("10.5555/CD0042.pub2"), in(article.Venue, "15"), dated("2034")), paper.SameWork},

	{"a new title by the whole team", preprint, with(article, retitled), paper.Retitled},
	{"a journal that calls a protocol one", with(preprint, title(article.Title+": a survey")), with(article, title(article.Title+": protocol for a survey")), paper.Retitled},
	{"one word changed throughout", with(preprint, title("Shade drives moss cover on stone walls"), abstract(mossAbstract+" Shade drives it.")),
		with(article, title("Shade governs moss cover on stone walls"), abstract(mossAbstract+" Shade governs it.")), paper.Retitled},
	{"a laboratory's protocol", with(preprint, title("A protocol for rapid extraction of DNA from moss")), with(article, title("Rapid extraction of DNA from moss")), paper.Retitled},
	{"a new title over a revised abstract", with(preprint, abstract(mossAbstract)), with(article, retitled, abstract(revisedMossAbstract)), paper.Retitled},
	{"a new title over the abstract", with(preprint, abstract(mossAbstract)), with(article, retitled, by(), abstract(mossAbstract)), paper.Retitled},

	{"a new title and abstract", with(preprint, abstract(mossAbstract)), with(article, retitled, abstract(pollenAbstract)), paper.Unrelated},
	{"a revised abstract under an unrelated title", with(preprint, abstract(mossAbstract)),
		with(article, title("Lichen growth on inland brick"), abstract(revisedMossAbstract)), paper.Unrelated},
	{"a loosely similar title without authors", preprint, with(article, retitled, by()), paper.Unrelated},
	{"a new title by half the team", preprint, with(article, retitled, by("Ida Mörk", "Per Other")), paper.Unrelated},
	{"an article before the preprint", preprint, with(article, retitled, dated("2030-02")), paper.Unrelated},
	{"a decade apart", preprint, with(article, dated("2041")), paper.Unrelated},
	{"two parts", with(preprint, title(article.Title+", part I")), with(article, title(article.Title+", part II")), paper.Unrelated},
	{"two abstracts on one page", with(article, pages("A12"), doi("10.5555/supplement")),
		with(article, pages("A12"), doi("10.5555/supplement"), title("Lichen growth on inland brick walls")), paper.Unrelated},
	{"a signed column", with(article, title("Warden's Ramble"), by("Ida Mörk"), in("Walls", ""), dated("2031")),
		with(article, title("Warden's Ramble"), by("Ida Mörk"), in("Walls", ""), dated("2031")), paper.Unrelated},
	{"a column within a year", with(article, title("Editor's Notes"), in("Walls", ""), dated("2031")),
		with(article, title("Editor's Notes"), in("Walls", ""), dated("2031")), paper.Unrelated},

	{"two countries", with(zambia, abstract(mossAbstract)), with(gambia, abstract(pollenAbstract)), paper.Different},
	{"two countries without abstracts", zambia, gambia, paper.Different},
	{"two countries, one in a preprint", with(preprint, title(zambia.Title)), gambia, paper.Different},
	{"two countries in short titles", with(zambia, title("Hookworm in Zambia")), with(gambia, title("Hookworm in Gambia")), paper.Different},
	{"two countries and a space", zambia, with(gambia, title("Prevalence of hookworm among school children in The Gambia")), paper.Different},
	{"two stories a small word apart", with(zambia, title("Migration of nurses to rural Zambia"), abstract(mossAbstract)),
		with(gambia, title("Migration of nurses from rural Zambia"), abstract(pollenAbstract)), paper.Different},
	{"two mirror images", with(zambia, title("Total synthesis of (+)-mossine")), with(gambia, title("Total synthesis of (–)-mossine")), paper.Different},
	{"two languages", with(zambia, title("Teaching students to program in C++")), with(gambia, title("Teaching students to program in C#")), paper.Different},
	{"two issues of a year", with(article, doi("10.5555/jx.2031.1"), pages("")), with(article, doi("10.5555/jx.2031.2"), pages("")), paper.Different},
	{"a protocol after a question", with(protocol, title("Do moss dressings heal? Protocol for a trial")), with(trial, title("Do moss dressings heal? A trial")), paper.Different},
	{"two signs", with(zambia, title("Survival after surgery in HER2+ breast cancer")), with(gambia, title("Survival after surgery in HER2- breast cancer")), paper.Different},
	{"a protocol and its trial", protocol, trial, paper.Different},
	{"a protocol and its trial with abstracts", with(protocol, abstract(mossAbstract)), with(trial, abstract(pollenAbstract)), paper.Different},
	{"a yearly report", article, with(article, in(article.Venue, "13"), dated("2032")), paper.Different},
	{"a correction", article, with(article, title("Correction to: "+article.Title)), paper.Different},
	{"a reply", article, with(article, title(article.Title+" - Reply")), paper.Different},
	{"two letters on one page", with(article, pages("7")), with(article, pages("7"), by("Per Other")), paper.Different},
	{"one title by two teams", article, with(article, in("", ""), by("Per Other", "Ola Annen")), paper.Different},
	{"two arXiv ids", with(preprint, doi(""), arxiv("3101.00042")), with(preprint, doi(""), arxiv("3101.00043")), paper.Different},
	{"two preprints on one server", preprint, with(preprint, doi("10.1101/31.2")), paper.Different},
	{"two chapters with their book's DOI", with(article, title("Soil Cores"), doi("10.5555/book")),
		with(article, title("Pollen Counts"), doi("10.5555/book"), pages("120-140")), paper.Different},
}

func TestCompare(t *testing.T) {
	for _, c := range comparisons {
		a, b := paper.TraitsOf(c.a), paper.TraitsOf(c.b)
		if got := paper.Compare(a, b).Relation; got != c.want {
			t.Errorf("%s: got kinship %d, want %d", c.name, got, c.want)
		}
		filed, _ := a.Blocks()
		_, sought := b.Blocks()
		meet := slices.ContainsFunc(sought, func(block paper.Block) bool { return slices.Contains(filed, block) })
		if c.want >= paper.Retitled && !meet && c.a.DOI == "" {
			t.Errorf("%s: the records share no block", c.name)
		}
	}
}

func TestCompareIsSymmetric(t *testing.T) {
	r := seeded()
	draw := func() paper.Record { c := pick(r, comparisons...); return pick(r, c.a, c.b) }
	mixed := func() paper.Record {
		return with(draw(), title(draw().Title), by(draw().Authors...), doi(draw().DOI), pages(draw().Pages), abstract(draw().Abstract))
	}
	for range 2000 {
		a, b := mixed(), mixed()
		if forth, back := paper.Compare(paper.TraitsOf(a), paper.TraitsOf(b)), paper.Compare(paper.TraitsOf(b), paper.TraitsOf(a)); forth != back {
			t.Fatalf("%v one way and %v the other for\n%+v\n%+v", forth, back, a, b)
		}
	}
}

func TestTitlesThatDifferInOneTellingWordAreNoCopies(t *testing.T) {
	for _, words := range [][2]string{{"men", "women"}, {"IL-6", "IL-8"}, {"BRCA1", "BRCA2"}, {"hypertension", "hypotension"}, {"mice", "rice"}} {
		vague := func(word string) *paper.Traits {
			return paper.TraitsOf(with(article, in("", ""), title("A long study of salt and "+word+" in coastal towns")))
		}
		if got := paper.Compare(vague(words[0]), vague(words[1])).Relation; got > paper.Unrelated {
			t.Errorf("%q: got kinship %d", words, got)
		}
	}
}

func TestGroupPublications(t *testing.T) {
	meeting := with(article, in("Proceedings of the Wall Workshop", ""))
	vague := with(article, in("", ""))
	got := paper.GroupPublications([]paper.Record{vague, preprint, meeting, article}, []paper.Record{with(preprint, title("Walls"))})
	if want := [][]int{{3, 0}, {1, 4}, {2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAReadersOwnRecordDoesNotChangeHowSharedOnesGroup(t *testing.T) {
	// Each shared record is too vague to be known for the other, and the reader's own is a copy of both.
	byTitle, byID := with(article, in("", "")), paper.Record{Title: "Moos an Mauern", PMID: "42"}
	own := with(article, func(r *paper.Record) { r.PMID = "42" })
	got := paper.GroupPublications([]paper.Record{byTitle, byID}, []paper.Record{own})
	if want := [][]int{{0, 2}, {1}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
