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

// A new paper's sketch is its rarest stems that other papers have too.
const sketchSize = 24

// minStemShare is half as much of a sketch as a repetition leads one to expect.
func minStemShare(repetition float64) float64 { return repetition / 2 }

// A stemIndex finds the papers that have at least minShare of a new paper's sketch.
type stemIndex struct {
	minShare float64
	sketches []sketch
	postings map[string]*posting
	found    overlaps
	// shared counts stems by sketch, and is all zeros between uses. touched lists the sketches that it has counted.
	shared, touched []int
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

// newStemIndex sketches new papers, and compares them with each other.
func newStemIndex(ctx context.Context, db postgres.DB, abstracts []abstract, minShare float64) (*stemIndex, error) {
	x := &stemIndex{minShare: minShare, postings: map[string]*posting{}, found: overlaps{}}
	stems := make([][]*posting, len(abstracts))
	for i, a := range abstracts {
		stems[i] = x.postingsOf(a, true)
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
		x.compare(a, stems[i])
	}
	return x, nil
}

// postingsOf returns the posting of each stem of an abstract, once. Only a new paper adds those that are missing.
func (x *stemIndex) postingsOf(a abstract, isNew bool) (postings []*posting) {
	for stem := range strings.FieldsSeq(a.stems) {
		p := x.postings[stem]
		if p == nil && isNew {
			p = &posting{stem: stem}
			x.postings[stem] = p
		}
		if p != nil && p.lastSeenIn != a.paper {
			p.lastSeenIn = a.paper
			postings = append(postings, p)
		}
	}
	return postings
}

// addSketch files a new paper under its rarest stems. It reorders the slice that it is given.
func (x *stemIndex) addSketch(paper library.PaperID, stems []*posting) {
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

func (x *stemIndex) add(earlier abstract) { x.compare(earlier, x.postingsOf(earlier, false)) }

func (x *stemIndex) compare(earlier abstract, stems []*posting) {
	x.touched = x.touched[:0]
	for _, p := range stems {
		for _, i := range p.sketches {
			if x.shared[i]++; x.shared[i] == 1 {
				x.touched = append(x.touched, i)
			}
		}
	}
	for _, i := range x.touched {
		s := x.sketches[i]
		if share := float64(x.shared[i]) / float64(s.size); share >= x.minShare && s.paper != earlier.paper {
			x.found[s.paper] = append(x.found[s.paper], overlap{earlier.paper, earlier.work, share})
		}
		x.shared[i] = 0
	}
}
