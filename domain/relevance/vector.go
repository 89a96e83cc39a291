package relevance

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
)

// The signs that start the name of a feature which is not a stem.
const (
	referenceSign = "#"
	authorSign    = "@"
)

// phraseJoint stands between the two stems of a phrase.
const phraseJoint = "_"

// A feature is a stem, a phrase, a cited work or an author, by its number in a space.
type feature int32

type component struct {
	feature feature
	weight  float32
}

type vector []component

// A space is the working memory of one scoring or training run. It numbers the features, and keeps the vectors,
// meanings and neighbours of the papers that it has loaded. It is not safe for concurrent use.
type space struct {
	names   []string
	numbers map[string]feature
	papers  map[library.PaperID]vector
	// meanings are taken from the background's centre, and have length 1. There are none if it has no centre.
	meanings   map[library.PaperID]meaning.Vector
	neighbours map[library.PaperID]neighbourhood
	background background
	// scratch has a cell for each feature, and is all zeros between uses.
	scratch []float32
}

func newSpace(b background) *space {
	return &space{background: b, numbers: map[string]feature{}, papers: map[library.PaperID]vector{},
		meanings: map[library.PaperID]meaning.Vector{}, neighbours: map[library.PaperID]neighbourhood{}}
}

func (s *space) feature(name string) feature {
	f, known := s.numbers[name]
	if !known {
		f = feature(len(s.names))
		name = strings.Clone(name) // or it would keep alive the long string that it is a part of
		s.numbers[name] = f
		s.names = append(s.names, name)
		s.scratch = append(s.scratch, 0)
	}
	return f
}

// parse reads a vector whose features are joined by spaces, which is far quicker to receive than an array.
func (s *space) parse(features string, weights []float32) vector {
	v := make(vector, 0, len(weights))
	for name := range strings.FieldsSeq(features) {
		v = append(v, component{s.feature(name), weights[len(v)]})
	}
	return v
}

// columns returns a vector as Postgres takes it.
func (s *space) columns(v vector) (features []string, weights []float32) {
	features, weights = make([]string, len(v)), make([]float32, len(v))
	for i, c := range v {
		features[i], weights[i] = s.names[c.feature], c.weight
	}
	return features, weights
}

// load fetches the vectors of those papers that the space lacks.
func (s *space) load(ctx context.Context, db postgres.DB, papers []library.PaperID) error {
	missing := s.lacking(papers)
	if len(missing) == 0 {
		return nil
	}
	var id library.PaperID
	var features string
	var weights []float32
	rows, _ := db.Query(ctx, `SELECT paper_id, array_to_string(features, ' '), weights FROM vectors($1)`, missing)
	if _, err := pgx.ForEachRow(rows, []any{&id, &features, &weights}, func() error {
		s.papers[id] = s.parse(features, weights)
		return nil
	}); err != nil {
		return fmt.Errorf("read papers' vectors: %w", err)
	}
	if err := s.loadMeanings(ctx, db, missing); err != nil {
		return err
	}
	return s.loadDescriptions(ctx, db, missing)
}

func (s *space) lacking(papers []library.PaperID) []library.PaperID {
	return library.Distinct(slices.DeleteFunc(slices.Clone(papers), func(id library.PaperID) bool { return s.papers[id] != nil }))
}

// withDense calls use with v as a slice indexed by feature, which is quick to multiply with many sparse vectors. use must not keep it.
func (s *space) withDense(v vector, use func(weights []float32)) {
	for _, c := range v {
		s.scratch[c.feature] = c.weight
	}
	use(s.scratch)
	for _, c := range v {
		s.scratch[c.feature] = 0
	}
}

func (v vector) dot(weights []float32) (sum float32) {
	for _, c := range v {
		sum += c.weight * weights[c.feature]
	}
	return sum
}

func (v vector) squaredLength() (sum float32) {
	for _, c := range v {
		sum += c.weight * c.weight
	}
	return sum
}

// lacksVector holds for a paper p that has no vector for the present background.
const lacksVector = `(SELECT edition FROM paper_vectors WHERE paper_id = p.id) IS DISTINCT FROM (SELECT edition FROM background)`

// storeVectors gives papers their vectors for the present background. Matchers that need the same ones share the work,
// each passing over the papers that another has locked, and then waiting until those are done.
func storeVectors(ctx context.Context, db postgres.DB, papers []library.PaperID) error {
	for {
		missing, err := postgres.Column[library.PaperID](ctx, db, `SELECT id FROM papers p WHERE id = ANY ($1) AND `+lacksVector+` ORDER BY id`, papers)
		if err != nil {
			return fmt.Errorf("find the papers without a vector: %w", err)
		}
		stored, err := storeUnlockedVectors(ctx, db, missing)
		if err != nil || stored == len(missing) {
			return err
		}
		if stored == 0 {
			if err := task.Sleep(ctx, 10*time.Millisecond); err != nil {
				return err
			}
		}
		papers = missing
	}
}

// storeUnlockedVectors is one pass of storeVectors. It returns how many it stored.
func storeUnlockedVectors(ctx context.Context, db postgres.DB, papers []library.PaperID) (stored int, err error) {
	const papersAtOnce = 100
	for some := range slices.Chunk(papers, papersAtOnce) {
		tag, err := db.Exec(ctx, `
			INSERT INTO paper_vectors (paper_id, features, weights, edition)
			SELECT *, (SELECT edition FROM background) FROM compute_vectors(ARRAY (
				SELECT id FROM papers p WHERE id = ANY ($1) AND `+lacksVector+` FOR NO KEY UPDATE SKIP LOCKED))
			ON CONFLICT (paper_id) DO UPDATE
			SET (features, weights, edition, weighed_at) = (excluded.features, excluded.weights, excluded.edition, excluded.weighed_at)
			WHERE paper_vectors.edition < excluded.edition`, some)
		if err != nil {
			return stored, fmt.Errorf("store papers' vectors: %w", err)
		}
		stored += int(tag.RowsAffected())
	}
	return stored, nil
}
