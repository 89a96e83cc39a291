package profile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/query"
)

// A Hit is a paper that satisfies an interest.
type Hit struct {
	Interest    Interest
	PaperID     library.PaperID
	Explanation Explanation
}

// An Explanation says how a paper satisfies an interest. Its kind says which fields are set.
type Explanation struct {
	Kind Kind `json:"kind"`

	// Query and Evidence are for keywords.
	Query    string           `json:"query,omitempty"`
	Evidence []query.Evidence `json:"evidence,omitempty"`
	// AtPubMed is set, in place of evidence, if it was PubMed that found the paper for them.
	AtPubMed bool `json:"at_pubmed,omitempty"`

	// Work and Title name the work that is cited, or the nearest seed.
	Work         library.WorkID `json:"work,omitempty"`
	Title        string         `json:"title,omitempty"`
	SelfCitation bool           `json:"self_citation,omitempty"`
	// Sentence is where the paper cites the tracked work, if its text is known.
	Sentence string `json:"sentence,omitempty"`

	// URL is the watched address, whose page title, if any, is in Title.
	URL string `json:"url,omitempty"`
	// Author is the tracked author, as the paper spells the name where that is known.
	Author string `json:"author,omitempty"`
	// Name is the one that the user follows, unless they follow an id. Doubtful is set if the author may be a namesake.
	Name     string `json:"name,omitempty"`
	Doubtful bool   `json:"doubtful,omitempty"`
}

// Strength ranks a hit among others.
func (e Explanation) Strength() float64 {
	if strength := e.Kind.rules().strength; strength != nil {
		return strength(e)
	}
	return 1
}

// Papers are read once, and can then be tried against any number of interests.
type Papers struct {
	ids       []library.PaperID
	records   map[library.PaperID]paper.Record
	documents map[library.PaperID]*query.Document
}

// ReadPapers reads papers with their bodies.
func ReadPapers(ctx context.Context, db postgres.DB, ids []library.PaperID) (*Papers, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	records, err := library.Records(ctx, db, ids)
	return &Papers{ids, records, map[library.PaperID]*query.Document{}}, err
}

// Record returns one of the papers.
func (p *Papers) Record(id library.PaperID) paper.Record { return p.records[id] }

func (p *Papers) document(id library.PaperID) *query.Document {
	document := p.documents[id]
	if document == nil {
		document = query.Analyse(p.records[id])
		// The words of thousands of full texts would take too much memory.
		if len(p.records[id].Sections) == 0 {
			p.documents[id] = document
		}
	}
	return document
}

// A Search looks among some papers for the hits of some users.
type Search struct {
	Papers *Papers
	Users  []account.UserID
	// EndedAfter, if set, also takes in the versions of interests that have been edited or removed since then.
	EndedAfter *time.Time
	// Counts reports whether a paper may be a hit for an interest at all, as when it arrived while the interest held.
	// It is not asked about what the interest's own poll found.
	Counts func(Interest, library.PaperID) bool
	// WithHistory also takes what a poll found as history.
	WithHistory bool

	// readable says, after the search, whether each present query that it met could be read. One that cannot has no hits.
	readable map[InterestID]bool
}

// Hits runs the search. An interest may hit a paper more than once, and the first of those hits has the fullest explanation.
func (s *Search) Hits(ctx context.Context, db postgres.DB) ([]Hit, error) {
	s.readable = map[InterestID]bool{}
	var hits []Hit
	for _, kind := range Kinds {
		if find := kind.rules().hits; find != nil {
			found, err := find(ctx, db, s)
			if err != nil {
				return nil, err
			}
			hits = append(hits, found...)
		}
	}
	return hits, nil
}

// searchedInterests is the condition on interest_versions i for the search's arguments.
const searchedInterests = `i.user_id = ANY (@users) AND i.kind = @kind AND (i.until IS NULL OR i.until > @ended_after)`

func (s *Search) arguments(kind Kind) pgx.NamedArgs {
	return pgx.NamedArgs{"users": s.Users, "kind": kind, "ended_after": s.EndedAfter, "papers": s.Papers.ids, "with_history": s.WithHistory}
}

func (s *Search) interests(ctx context.Context, db postgres.DB, kind Kind) ([]Interest, error) {
	interests, err := postgres.All[Interest](ctx, db, `
		SELECT `+interestColumns+` FROM interest_versions i WHERE `+searchedInterests+` ORDER BY id, version DESC`, s.arguments(kind))
	if err != nil {
		return nil, fmt.Errorf("read the %s interests: %w", kind, err)
	}
	return interests, nil
}

// queryHits tries the papers against those of the interests that have a query.
func (s *Search) queryHits(interests []Interest, explain func(Interest, query.Query, *query.Document) Explanation) (hits []Hit) {
	var queries []query.Query
	var owners []Interest
	for _, i := range interests {
		q, err := i.Query()
		if i.Active() {
			s.readable[i.ID] = err == nil
		}
		if err == nil && q != nil {
			queries, owners = append(queries, q), append(owners, i)
		}
	}
	if len(queries) == 0 {
		return nil
	}
	index := query.NewIndex(queries)
	for _, id := range s.Papers.ids {
		document := s.Papers.document(id)
		for _, number := range index.Matching(document) {
			if i := owners[number]; s.Counts(i, id) {
				hits = append(hits, Hit{i, id, explain(i, queries[number], document)})
			}
		}
	}
	return hits
}

// sightings returns, unexplained, what the polls of interests have found, each paper as its user sees it.
func (s *Search) sightings(ctx context.Context, db postgres.DB, kind Kind) ([]Hit, error) {
	sighted, err := postgres.All[struct {
		Interest
		PaperID library.PaperID
	}](ctx, db, `
		SELECT `+interestColumns+`, p.id AS paper_id
		FROM papers p JOIN sightings s USING (work_id) JOIN interest_versions i ON (i.id, i.version) = (s.interest_id, s.version)
		WHERE p.id = ANY (@papers) AND coalesce(p.owner_id, i.user_id) = i.user_id
		AND (s.news OR @with_history) AND `+searchedInterests, s.arguments(kind))
	if err != nil {
		return nil, fmt.Errorf("find what polls have seen: %w", err)
	}
	hits := make([]Hit, len(sighted))
	for i, found := range sighted {
		hits[i] = Hit{Interest: found.Interest, PaperID: found.PaperID}
	}
	return hits, nil
}

// NoteReadable records which of the search's queries could not be read, and which can be again, so that their users are told.
func (s *Search) NoteReadable(ctx context.Context, db postgres.DB) error {
	noted, err := postgres.Column[InterestID](ctx, db, `SELECT id FROM interests WHERE unreadable_since IS NOT NULL AND user_id = ANY ($1)`, s.Users)
	if err != nil {
		return fmt.Errorf("find the unreadable queries: %w", err)
	}
	var mended, broken []InterestID
	for id, readable := range s.readable {
		switch wasUnreadable := slices.Contains(noted, id); {
		case readable && wasUnreadable:
			mended = append(mended, id)
		case !readable && !wasUnreadable:
			broken = append(broken, id)
		}
	}
	if len(mended)+len(broken) == 0 {
		return nil
	}
	if err := postgres.Exec(ctx, db, `
		UPDATE interests SET unreadable_since = CASE WHEN id = ANY ($2::bigint[]) THEN now() END WHERE id = ANY ($1::bigint[] || $2::bigint[])`,
		mended, broken); err != nil {
		return fmt.Errorf("note which queries cannot be read: %w", err)
	}
	return nil
}
