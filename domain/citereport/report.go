package citereport

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"citewatch/domain/library"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
)

// A Filter says which citations count.
type Filter struct {
	Period
	WithoutSelf bool
}

// A Authorship says whether a citing paper shares an author with the cited one.
type Authorship int8

// The kinships. One that is unknown, because either paper names no authors, counts as by others.
const (
	ByOthers Authorship = iota
	SelfCitation
	AuthorsUnknown
)

// A Count is a number of citations, of which Self are self-citations.
type Count struct{ Citations, Self int }

// ByOthers returns the number without self-citations.
func (c Count) ByOthers() int { return c.Citations - c.Self }

func (c *Count) add(k Authorship) {
	c.Citations++
	if k == SelfCitation {
		c.Self++
	}
}

// A Row is one of the subject's papers with its citations.
type Row struct {
	library.Paper
	Count
}

// A Report is the citations of a subject that pass a filter.
type Report struct {
	Subject
	Filter
	Count
	// CitingPapers is less than Citations where one paper cites several.
	CitingPapers int
	Years        []library.Year
	// Rows has every paper of the subject, the most cited first.
	Rows []Row
	Caveats

	// citations are in the order of their citing papers, newest first.
	citations []citation
}

// Caveats count the citations that a reader might have counted otherwise.
type Caveats struct {
	// Undated are in a report of all time, and in no other.
	Undated int
	// Straddling have only a year or a month, which an end of the period cuts through. Some are counted, and some not.
	Straddling int
	// SelfLeftOut are those that the filter took away.
	SelfLeftOut int
	// Authorless are counted as by others, and Private come from papers that only this user has.
	Authorless, Private int
}

type citingPaper struct {
	WorkID  library.WorkID
	Date    paper.Date
	Venue   string
	Authors []string
	Private bool
	// Cited are the subject's works that it cites, and Quoted those of which a citing sentence is known.
	Cited, Quoted []library.WorkID

	people []*paper.Author
}

type citation struct {
	by      *citingPaper
	of      *library.Paper
	kinship Authorship
}

// Report counts the subject's citations.
func (s Subject) Report(ctx context.Context, db postgres.DB, f Filter) (Report, error) {
	citing, err := postgres.All[citingPaper](ctx, db, `
		SELECT p.work_id, p.date, p.venue, p.authors, cited, quoted,
		       p.owner_id IS NOT NULL AND (SELECT id FROM papers WHERE id = p.work_id) IS NULL AS private
		FROM (SELECT paper_id, array_agg(cited_id) AS cited,
		             array_agg(cited_id) FILTER (WHERE strpos(reference::text, '"contexts":') > 0) AS quoted
		      FROM citations WHERE cited_id = ANY ($2) GROUP BY paper_id) c
		JOIN visible_papers($1) p ON p.id = c.paper_id`, s.user.ID, s.works())
	if err != nil {
		return Report{}, fmt.Errorf("read the citations of a profile's papers: %w", err)
	}
	slices.SortFunc(citing, func(a, b citingPaper) int {
		return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.WorkID, a.WorkID))
	})
	r := Report{Subject: s, Filter: f}
	r.keep(citing)
	r.addUp()
	return r, nil
}

// keep lists the citations that pass the filter.
func (r *Report) keep(citing []citingPaper) {
	type citedPaper struct {
		*library.Paper
		team paper.Team
	}
	names := paper.Names{}
	cited := make(map[library.WorkID]citedPaper, len(r.Papers))
	for i, p := range r.Papers {
		cited[p.WorkID] = citedPaper{&r.Papers[i], paper.NewTeam(p.Authors)}
	}
	for i := range citing {
		by := &citing[i]
		inside, straddling := r.has(by.Date), r.cuts(by.Date)
		if !inside && !straddling && by.Date != "" {
			continue
		}
		by.people = names.Read(by.Authors)
		slices.Sort(by.Cited)
		for _, work := range by.Cited {
			c := citation{by: by, of: cited[work].Paper}
			switch {
			case len(by.Authors) == 0 || len(c.of.Authors) == 0:
				c.kinship = AuthorsUnknown
			case cited[work].team.HasAny(by.people):
				c.kinship = SelfCitation
			}
			if r.WithoutSelf && c.kinship == SelfCitation {
				r.SelfLeftOut += oneIf(inside)
				continue
			}
			r.Undated += oneIf(by.Date == "")
			r.Straddling += oneIf(straddling)
			if inside {
				r.citations = append(r.citations, c)
			}
		}
	}
}

func (r *Report) addUp() {
	years, rows := library.YearCount{}, make(map[library.WorkID]*Row, len(r.Papers))
	r.Rows = make([]Row, len(r.Papers))
	for i, p := range r.Papers {
		r.Rows[i].Paper, rows[p.WorkID] = p, &r.Rows[i]
	}
	for i, c := range r.citations {
		r.add(c.kinship)
		rows[c.of.WorkID].add(c.kinship)
		years.Add(c.by.Date, c.kinship == SelfCitation)
		r.CitingPapers += oneIf(i == 0 || r.citations[i-1].by != c.by)
		r.Authorless += oneIf(c.kinship == AuthorsUnknown)
		r.Private += oneIf(c.by.Private)
	}
	r.Years = years.Years()
	slices.SortStableFunc(r.Rows, func(a, b Row) int { return b.Citations - a.Citations })
}

// HIndex returns the largest h for which h papers each have at least h of the report's citations.
func (r Report) HIndex() (h int) {
	for h < len(r.Rows) && r.Rows[h].Citations > h {
		h++
	}
	return h
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
