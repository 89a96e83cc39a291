package novelty

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

const (
	// A new paper's sketch is its rarest stems that other papers have too.
	sketchSize = 24
	// fewestStems leaves out what is too little to judge by, such as "No abstract is available".
	fewestStems = 12
)

// An abstract is a paper with the stems of its abstract, some of them more than once, between spaces.
type abstract struct {
	paper library.PaperID
	work  library.WorkID
	stems string
}

// eachAbstract reads the abstracts of all papers of the works.
func eachAbstract(ctx context.Context, db postgres.DB, works []library.WorkID, use func(abstract)) error {
	var a abstract
	rows, _ := db.Query(ctx, `
		SELECT id, work_id, array_to_string(ARRAY (SELECT array_to_string(stems, ' ') FROM paper_sentences WHERE paper_id = p.id), ' ')
		FROM papers p WHERE work_id = ANY ($1)`, works)
	if _, err := pgx.ForEachRow(rows, []any{&a.paper, &a.work, &a.stems}, func() error { use(a); return nil }); err != nil {
		return fmt.Errorf("read abstracts: %w", err)
	}
	return nil
}

// An overlap is an earlier paper that has a share of a new one's sketch.
type overlap struct {
	paper library.PaperID
	work  library.WorkID
	share float64
}

// An overlapIndex finds the papers that have at least minShare of a new paper's sketch. It reads each work once.
type overlapIndex struct {
	minShare float64
	sketches []sketch
	postings map[string]*posting
	read     map[library.WorkID]bool
	// found has each new paper's overlaps among the works that have been read.
	found map[library.PaperID][]overlap
	// shared counts stems by sketch, and is all zeros between uses.
	shared []int
}

type sketch struct {
	paper library.PaperID
	// size is how many of its stems another paper can be expected to have.
	size int
}

// A posting lists the sketches that have a stem of the new papers.
type posting struct {
	stem string
	// papers counts the public papers that have it.
	papers   int
	sketches []int
	// lastSeenIn keeps a stem from counting twice for one paper.
	lastSeenIn library.PaperID
}

// newOverlapIndex sketches the papers of new works, and compares them with each other.
func newOverlapIndex(ctx context.Context, db postgres.DB, works []library.WorkID, minShare float64) (*overlapIndex, error) {
	x := &overlapIndex{minShare: minShare, postings: map[string]*posting{}, read: map[library.WorkID]bool{}, found: map[library.PaperID][]overlap{}}
	var abstracts []abstract
	var stems [][]*posting
	if err := eachAbstract(ctx, db, works, func(a abstract) {
		abstracts, stems = append(abstracts, a), append(stems, x.postingsOf(a, true))
	}); err != nil {
		return nil, err
	}
	var stem string
	var papers int
	rows, _ := db.Query(ctx, `SELECT stem, papers FROM terms WHERE stem = ANY ($1)`, slices.Sorted(maps.Keys(x.postings)))
	if _, err := pgx.ForEachRow(rows, []any{&stem, &papers}, func() error { x.postings[stem].papers = papers; return nil }); err != nil {
		return nil, fmt.Errorf("count stems: %w", err)
	}
	for i, a := range abstracts {
		x.addSketch(a.paper, stems[i])
	}
	x.shared = make([]int, len(x.sketches))
	for i, a := range abstracts {
		x.read[a.work] = true
		x.compare(a, stems[i])
	}
	return x, nil
}

// postingsOf returns the posting of each stem of an abstract, once. Only a new paper adds those that are missing.
func (x *overlapIndex) postingsOf(a abstract, isNew bool) (postings []*posting) {
	for stem := range strings.FieldsSeq(a.stems) {
		p := x.postings[stem]
		if p == nil && isNew {
			p = &posting{stem: stem}
			x.postings[stem] = p
		}
		if p != nil && p.lastSeenIn != a.paper {
			p.lastSeenIn, postings = a.paper, append(postings, p)
		}
	}
	return postings
}

// addSketch sorts the stems that it is given.
func (x *overlapIndex) addSketch(paper library.PaperID, stems []*posting) {
	if len(stems) < fewestStems {
		return
	}
	slices.SortFunc(stems, func(a, b *posting) int {
		if a.papers != b.papers {
			return a.papers - b.papers
		}
		return strings.Compare(a.stem, b.stem)
	})
	// A stem that no second public paper has costs nothing to try, and a private one may have it.
	lone := sort.Search(len(stems), func(i int) bool { return stems[i].papers >= 2 })
	shareable := min(len(stems)-lone, sketchSize)
	for _, p := range stems[:lone+shareable] {
		p.sketches = append(p.sketches, len(x.sketches))
	}
	x.sketches = append(x.sketches, sketch{paper, max(shareable, 1)})
}

// add compares the new papers with those of the works that it has not read yet.
func (x *overlapIndex) add(ctx context.Context, db postgres.DB, works []library.WorkID) error {
	unread := slices.DeleteFunc(works, func(work library.WorkID) bool { return x.read[work] })
	for _, work := range unread {
		x.read[work] = true
	}
	if len(unread) == 0 || len(x.sketches) == 0 {
		return nil
	}
	return eachAbstract(ctx, db, unread, func(a abstract) { x.compare(a, x.postingsOf(a, false)) })
}

func (x *overlapIndex) compare(earlier abstract, stems []*posting) {
	var touched []int
	for _, p := range stems {
		for _, i := range p.sketches {
			if x.shared[i]++; x.shared[i] == 1 {
				touched = append(touched, i)
			}
		}
	}
	for _, i := range touched {
		s := x.sketches[i]
		if share := float64(x.shared[i]) / float64(s.size); share >= x.minShare && s.paper != earlier.paper {
			x.found[s.paper] = append(x.found[s.paper], overlap{earlier.paper, earlier.work, share})
		}
		x.shared[i] = 0
	}
}
