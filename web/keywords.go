package web

import (
	"time"

	"github.com/labstack/echo/v4"

	"citewatch/domain/invalid"
	"citewatch/domain/profile"
	"citewatch/domain/profile/tryout"
	"citewatch/domain/query"
	"citewatch/domain/query/strategy"
	"citewatch/domain/search"
	"citewatch/views"
)

// typedKeywords reads the keyword box, which keeps its lines.
func typedKeywords(c echo.Context) profile.TypedKeywords {
	return profile.TypedKeywords{Text: strategy.Tidy(c.FormValue("value")), Dialect: field(c, "dialect"), AtPubMed: field(c, "pubmed") != ""}
}

// keywordDrafts returns the interests that the form asks for. What was typed is checked by itself first, so that the place of a mistake is counted in it.
func keywordDrafts(form views.Track) ([]profile.Draft, error) {
	drafts, err := form.Keywords.Drafts()
	if err != nil || form.In == "" && form.Purpose == "" {
		return drafts, err
	}
	for i, d := range drafts {
		if d.IsStrategy() {
			return nil, invalid.Input("A strategy in the syntax of %s names its own fields. Choose “Title or abstract” and “Anything” below.", d.Dialect.Label())
		}
		narrowed := query.For(form.Purpose, query.Within(query.Field(form.In), d.Value))
		placed := profile.TypedKeywords{Text: narrowed, Dialect: strategy.Own.Name(), AtPubMed: d.AtPubMed}
		if drafts[i], err = placed.Draft(); err != nil {
			return nil, err
		}
	}
	return drafts, nil
}

// asOne returns a draft that finds what any of a list's queries does.
func asOne(drafts []profile.Draft) profile.Draft {
	whole := drafts[0]
	for _, d := range drafts[1:] {
		whole.Value += "\n" + d.Value
	}
	return whole
}

func typedMustFind(c echo.Context) string { return strategy.Tidy(c.FormValue("must_find")) }

// examineKeywords adds to a preview how each line was read, what PubMed would be asked, and what becomes of the papers that must be found.
func (s *server) examineKeywords(c echo.Context, p *views.Preview, d profile.Draft, mustFind string) (err error) {
	const patience = 15 * time.Second
	read, mistake := d.Strategy()
	if mistake != nil {
		return nil //nolint:nilerr // the page says that the query cannot be read
	}
	p.ForPubMed, _ = read.ForPubMed() // without a translation, the option shows none and is refused when it is ticked
	if d.IsStrategy() {
		lines := make([]query.Query, len(read.Lines))
		for i, line := range read.Lines {
			lines[i] = line.Query
		}
		counts, err := search.CountLines(ctx(c), s.Pool, me(c).ID, lines, patience)
		if err != nil {
			return err
		}
		p.Strategy = &views.StrategyReading{Strategy: read, Counts: counts}
	}
	if tryout.ValidateMustFind(mustFind) != nil {
		return nil //nolint:nilerr // the form says that they are too many
	}
	p.Checks, err = tryout.MustFind(ctx(c), s.Pool, me(c).ID, read, mustFind)
	return err
}
