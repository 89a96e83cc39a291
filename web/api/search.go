package api

import (
	"context"
	"errors"
	"net/http"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
	"citewatch/domain/query/strategy"
	"citewatch/domain/search"
	"citewatch/domain/text"
	"citewatch/domain/text/discourse"
	"citewatch/views/words"
)

// A Result is a paper that a search found.
type Result struct {
	Paper
	Matched string `json:"matched,omitempty" doc:"Which words it was found by, and where."`
	Quote   string `json:"quote,omitempty" doc:"A passage that has them."`
}

// Results are a page of them.
type Results struct {
	Items []Result `json:"items"`
	Continued
	Total   int    `json:"total" doc:"How many papers the search found when its first page was asked for."`
	Reading string `json:"reading,omitempty" doc:"How a search by words was understood."`
}

// SearchTerms are all that decides what a search finds.
type SearchTerms struct {
	Query   string            `query:"q" doc:"A query, a strategy in a database's syntax, or an identifier. With in=meaning, any phrase."`
	In      string            `query:"in" enum:"papers,meaning,cited" default:"papers" doc:"Whether to search papers by their words or by meaning, or the works that are only cited."`
	Author  string            `query:"author"`
	Venue   string            `query:"venue"`
	From    string            `query:"from" doc:"The first year, month or day of publication, such as 2031-09."`
	Until   string            `query:"until" doc:"The last."`
	Purpose discourse.Purpose `query:"purpose" enum:"advantages,comparisons,limitations" doc:"Puts first the papers that discuss this."`
	Order   search.Order      `query:"order" enum:"best,newest,oldest,cited" default:"best"`
}

func (t SearchTerms) byMeaning() bool { return t.In == "meaning" }

func (t SearchTerms) form() search.Form {
	return search.Form{Query: strategy.Tidy(t.Query), Purpose: t.Purpose, Order: t.Order, CitedOnly: t.In == "cited",
		Author: text.Tidy(t.Author), Venue: text.Tidy(t.Venue), From: text.Tidy(t.From), Until: text.Tidy(t.Until)}
}

// request checks the terms. For an identifier the request has no query.
func (t SearchTerms) request() (r search.Request, err error) {
	switch form := t.form(); {
	case t.byMeaning() && (form.Query == "" || form.Purpose != ""):
		return r, mistakeAt("query.in", "A search by meaning needs “q”, and takes no “purpose”.")
	case t.byMeaning():
		r, err = form.MeaningFilters()
	case form.Query+form.Author+form.Venue == "":
		return r, mistakeAt("query.q", "A search needs “q”, “author” or “venue”.")
	case form.Identifier() == "":
		r, err = form.Request()
	case form != search.Form{Query: form.Query, Order: form.Order}:
		return r, mistakeAt("query.q", "An identifier names one paper, and takes no filters.")
	}
	if mistake, ok := errors.AsType[*search.FilterError](err); ok {
		return r, mistakeAt("query."+mistake.Field, "%v", err)
	}
	return r, err
}

// takeSnapshot runs a search. Its later pages are read from the snapshot, so that they neither skip nor repeat a paper.
func (s *server) takeSnapshot(ctx context.Context, t SearchTerms, r search.Request) (search.Snapshot, error) {
	if t.byMeaning() {
		closest, err := search.ByMeaning(ctx, s.Pool, s.Encoder, user(ctx), text.Tidy(t.Query), r)
		if errors.Is(err, search.ErrNoModel) {
			err = mistakeAt("query.in", "Search by meaning needs a text model, and none is working on this server.")
		}
		return search.Snapshot{Works: closest.Works, Total: len(closest.Works)}, err
	}
	if id := t.form().Identifier(); id != "" {
		work, err := library.Find(ctx, s.Pool, user(ctx), id)
		if errors.Is(err, postgres.ErrNotFound) {
			return search.Snapshot{}, nil
		}
		return search.Snapshot{Works: []library.WorkID{work}, Total: 1}, err
	}
	return search.TakeSnapshot(ctx, s.Pool, user(ctx), r)
}

func (s *server) keptSnapshot(ctx context.Context, id search.SnapshotID, offset int) (search.Snapshot, error) {
	found, err := search.KeptSnapshot(ctx, s.Pool, user(ctx), id)
	switch {
	case errors.Is(err, postgres.ErrNotFound):
		return found, mistakeAt("query.cursor", "This cursor has expired. Your latest %d searches are kept, for %.0f hours. Start again without one.",
			search.SnapshotsKept, search.SnapshotLife.Hours())
	case err == nil && offset >= len(found.Works):
		return found, problem(http.StatusUnprocessableEntity,
			"Only the first %s results of a search are listed, and this has %s. Divide it with “from” and “until”.",
			words.Number(search.SnapshotSize), words.Number(found.Total))
	}
	return found, err
}

func (s *server) search(ctx context.Context, in *struct {
	SearchTerms
	Paging
}) (*answer[Results], error) {
	request, err := in.request()
	if err != nil {
		return nil, err
	}
	l := listOf(ctx, "search", in.SearchTerms)
	from, err := l.place(in.Cursor)
	if err != nil {
		return nil, err
	}
	var found search.Snapshot
	kept, wanted := search.SnapshotID(from[0]), library.Page{Offset: int(from[1]), Size: in.Limit}
	if isFirstPage := kept == 0; isFirstPage {
		wanted.Offset = 0
		found, err = s.takeSnapshot(ctx, in.SearchTerms, request)
	} else {
		found, err = s.keptSnapshot(ctx, kept, wanted.Offset)
	}
	if err != nil {
		return nil, err
	}

	page := Results{Total: found.Total}
	var keywords query.Query
	if !in.byMeaning() && request.Query != nil {
		keywords, page.Reading = request.Query, query.Explain(request.Query)
	}
	results, err := found.Page(ctx, s.Pool, user(ctx), keywords, wanted)
	if err != nil {
		return nil, err
	}
	page.Items = convertEach(results, resultOf)
	if end := min(wanted.Offset+wanted.Size, len(found.Works)); end < found.Total {
		if kept == 0 {
			kept, err = found.Keep(ctx, s.Pool, user(ctx))
		}
		page.NextCursor = l.cursor(place{int64(kept), int64(end)})
	}
	return &answer[Results]{page}, err
}

func resultOf(r search.Result) Result {
	result := Result{Paper: paperOf(r.Paper)}
	if len(r.Evidence) > 0 {
		why := words.Matched(r.Evidence)
		result.Matched, result.Quote = why.Sentence.String(), why.Quote.String()
	}
	return result
}
