package relevance

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
)

// A neighbourhood is the background's papers that are closest to one. A paper earns a share of
// each one's score, so it is found if it lies among wanted papers, whatever words it uses itself.
type neighbourhood struct {
	Neighbours []library.PaperID
	Shares     []float32
}

const (
	// In a small library the closest papers need not be close, so neighbours are among its top fiftieth.
	maxNeighbours   = 10
	neighbourRarity = 50
	// farNeighbours is added to the likenesses that the shares are divided by, so a paper that is close to nothing earns little.
	farNeighbours = 0.3
)

func neighboursAmong(papers int) int { return min(maxNeighbours, papers/neighbourRarity) }

func (n neighbourhood) dot(weights map[library.PaperID]float32) (sum float32) {
	for i, id := range n.Neighbours {
		sum += n.Shares[i] * weights[id]
	}
	return sum
}

func (m model) neighbourWeights() map[library.PaperID]float32 {
	weights := make(map[library.PaperID]float32, len(m.Neighbours))
	for i, id := range m.Neighbours {
		weights[id] = m.NeighbourWeights[i]
	}
	return weights
}

// readNeighbours gives papers their stored neighbours, and returns the papers that should have some and do not.
func (s *space) readNeighbours(ctx context.Context, db postgres.DB, papers []library.PaperID) (missing []library.PaperID, err error) {
	if s.background.Edition == 0 || neighboursAmong(len(s.background.Papers)) == 0 {
		return nil, nil
	}
	known := func(id library.PaperID) bool { return s.neighbours[id].Neighbours != nil }
	stored, err := postgres.All[struct {
		neighbourhood
		PaperID library.PaperID
	}](ctx, db, `
		SELECT id AS paper_id, neighbours, shares FROM papers LEFT JOIN paper_neighbours ON paper_id = id AND edition = $2
		WHERE id = ANY ($1) ORDER BY id`,
		library.Distinct(slices.DeleteFunc(slices.Clone(papers), known)), s.background.Edition)
	if err != nil {
		return nil, fmt.Errorf("read papers' neighbours: %w", err)
	}
	for _, row := range stored {
		s.neighbours[row.PaperID] = row.neighbourhood
		if row.Neighbours == nil {
			missing = append(missing, row.PaperID)
		}
	}
	return missing, nil
}

// loadNeighbours gives papers their neighbours, and stores nothing.
func (s *space) loadNeighbours(ctx context.Context, db postgres.DB, papers []library.PaperID) error {
	f, missing, err := s.finderForMissing(ctx, db, papers)
	if err != nil {
		return err
	}
	return f.find(ctx, missing)
}

// storeNeighbours is loadNeighbours for a matcher, which stores those that it finds.
// Matchers that need the same papers share the work, each passing over the ones that another has locked.
func (s *space) storeNeighbours(ctx context.Context, db postgres.DB, papers []library.PaperID) error {
	f, missing, err := s.finderForMissing(ctx, db, papers)
	if err != nil || len(missing) == 0 {
		return err
	}
	for some := range slices.Chunk(missing, foundAtOnce) {
		if err := postgres.InTx(ctx, db, func(tx pgx.Tx) error { return f.storeUnlocked(ctx, tx, some) }); err != nil {
			return fmt.Errorf("store papers' neighbours: %w", err)
		}
	}
	// Finding the few that another matcher still has locked is quicker than waiting for them.
	if missing, err = s.readNeighbours(ctx, db, missing); err != nil {
		return err
	}
	return f.find(ctx, missing)
}

// foundAtOnce papers take some hundredths of a second, which is as long as a writer of the library may have to wait for one.
const foundAtOnce = 96

// A neighbourFinder finds papers' neighbours in the background.
type neighbourFinder struct {
	*space
	among *index
	words *bulkMultiplier
}

// finderForMissing reads the papers' stored neighbours. It returns the papers that have none, and a finder for them if there are any.
func (s *space) finderForMissing(ctx context.Context, db postgres.DB, papers []library.PaperID) (neighbourFinder, []library.PaperID, error) {
	missing, err := s.readNeighbours(ctx, db, papers)
	if err != nil || len(missing) == 0 {
		return neighbourFinder{}, nil, err
	}
	if err := s.load(ctx, db, slices.Concat(missing, s.background.Papers)); err != nil {
		return neighbourFinder{}, nil, err
	}
	among := s.index(s.background.Papers)
	return neighbourFinder{s, among, s.bulk(among.words)}, missing, nil
}

func (f neighbourFinder) storeUnlocked(ctx context.Context, tx pgx.Tx, papers []library.PaperID) error {
	claimed, err := postgres.Column[library.PaperID](ctx, tx, `
		SELECT id FROM papers p WHERE id = ANY ($1) AND (SELECT edition FROM background) = $2
		AND (SELECT edition FROM paper_neighbours WHERE paper_id = p.id) IS DISTINCT FROM $2 FOR NO KEY UPDATE SKIP LOCKED`, papers, f.background.Edition)
	if err != nil {
		return err
	}
	if err := f.find(ctx, claimed); err != nil {
		return err
	}
	var writes pgx.Batch
	for _, id := range claimed {
		writes.Queue(`
			INSERT INTO paper_neighbours VALUES ($1, $2, $3, $4) ON CONFLICT (paper_id) DO UPDATE SET edition = $2, neighbours = $3, shares = $4`,
			id, f.background.Edition, f.neighbours[id].Neighbours, f.neighbours[id].Shares)
	}
	return tx.SendBatch(ctx, &writes).Close()
}

func (f neighbourFinder) find(ctx context.Context, papers []library.PaperID) error {
	for some := range slices.Chunk(papers, foundAtOnce) {
		if err := ctx.Err(); err != nil {
			return err
		}
		vectors, meanings := make([]vector, len(some)), make([]meaning.Vector, len(some))
		for i, id := range some {
			vectors[i], meanings[i] = f.papers[id], f.meanings[id]
		}
		products, cosines := f.words.multiply(vectors), f.among.multiplyMeanings(meanings...)
		for i, id := range some {
			likeness := products.Row(i)
			for place, cosine := range cosines.Row(i) {
				likeness[place] += meaningWeight * cosine
			}
			if place, ok := f.among.places[id]; ok {
				likeness[place] = 0
			}
			f.neighbours[id] = f.among.closest(likeness)
		}
	}
	return nil
}

func (x *index) closest(likeness []float32) neighbourhood {
	places := slices.DeleteFunc(highest(likeness, neighboursAmong(len(x.papers))), func(place int) bool { return likeness[place] <= 0 })
	n := neighbourhood{make([]library.PaperID, len(places)), make([]float32, len(places))}
	sum := float32(farNeighbours)
	for _, place := range places {
		sum += likeness[place]
	}
	for i, place := range places {
		n.Neighbours[i], n.Shares[i] = x.papers[place], likeness[place]/sum
	}
	return n
}
