package novelty

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// fewestStems leaves out what is too little to judge by, such as "No abstract is available".
const fewestStems = 12

// An abstract is what the shortlists know of a paper.
type abstract struct {
	paper library.PaperID
	work  library.WorkID
	// stems are between spaces, some of them more than once.
	stems string
	// signs are empty if it has no vector.
	signs signs
}

// eachAbstract reads the abstracts of all papers of the works.
func eachAbstract(ctx context.Context, db postgres.DB, works []library.WorkID, use func(abstract)) error {
	var a abstract
	var bits pgtype.Bits
	rows, _ := db.Query(ctx, `
		SELECT id, work_id, array_to_string(ARRAY (SELECT array_to_string(stems, ' ') FROM paper_sentences WHERE paper_id = p.id), ' '),
		       (SELECT signs FROM meanings WHERE paper_id = p.id)
		FROM papers p WHERE work_id = ANY ($1)`, works)
	if _, err := pgx.ForEachRow(rows, []any{&a.paper, &a.work, &a.stems, &bits}, func() error {
		a.signs = signsOf(bits)
		use(a)
		return nil
	}); err != nil {
		return fmt.Errorf("read abstracts: %w", err)
	}
	return nil
}

// An overlap is an earlier paper that has a share of a new one's stems, or of its signs.
type overlap struct {
	paper library.PaperID
	work  library.WorkID
	share float64
}

// overlaps has those of each new paper.
type overlaps map[library.PaperID][]overlap

// An overlapIndex finds the overlaps of new papers, with each other and with earlier works. It reads each work once.
type overlapIndex struct {
	stems *stemIndex
	signs *signIndex
	read  map[library.WorkID]bool
}

// newOverlapIndex returns an index that finds all that can be a repeat from the given repetition or similarity on.
func newOverlapIndex(ctx context.Context, db postgres.DB, works []library.WorkID, repetition, similarity float64) (*overlapIndex, error) {
	var abstracts []abstract
	if err := eachAbstract(ctx, db, works, func(a abstract) { abstracts = append(abstracts, a) }); err != nil {
		return nil, err
	}
	stems, err := newStemIndex(ctx, db, abstracts, minStemShare(repetition))
	if err != nil {
		return nil, err
	}
	x := &overlapIndex{stems: stems, signs: &signIndex{minSimilarity: similarity, found: overlaps{}}, read: map[library.WorkID]bool{}}
	judged := map[library.PaperID]bool{} // those with enough text to have a sketch
	for _, s := range stems.sketches {
		judged[s.paper] = true
	}
	for _, a := range abstracts {
		x.read[a.work] = true
		if judged[a.paper] {
			x.signs.addNew(a)
		}
	}
	for _, a := range abstracts {
		x.signs.add(a)
	}
	return x, nil
}

// reaches reports whether the index finds all from the given repetition or similarity on.
func (x *overlapIndex) reaches(repetition, similarity float64) bool {
	return x != nil && x.stems.minShare <= minStemShare(repetition) && x.signs.minSimilarity <= similarity
}

// add compares the new papers with those of the works that it has not read yet.
func (x *overlapIndex) add(ctx context.Context, db postgres.DB, works []library.WorkID) error {
	unread := slices.DeleteFunc(works, func(work library.WorkID) bool { return x.read[work] })
	for _, work := range unread {
		x.read[work] = true
	}
	if len(unread) == 0 || len(x.stems.sketches) == 0 {
		return nil
	}
	return eachAbstract(ctx, db, unread, func(a abstract) {
		x.stems.add(a)
		x.signs.add(a)
	})
}

// works returns those that overlap some new paper.
func (x *overlapIndex) works() (works []library.WorkID) {
	for _, found := range []overlaps{x.stems.found, x.signs.found} {
		for _, ofPaper := range found {
			for _, o := range ofPaper {
				works = append(works, o.work)
			}
		}
	}
	return works
}
