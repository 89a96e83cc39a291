package meaning_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/textmodel/textmodeltest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// inventedTitle has eight words of one subject's thirty, so that papers of a subject are alike to varying degrees.
func inventedTitle(random *rand.Rand, subject int) string {
	words := make([]string, 8)
	for i := range words {
		word := subject*30 + random.IntN(30)
		words[i] = string([]byte{"bcdfghjklmnprstvwxyz"[word%20], "aeiou"[word/20%5], "bcdfghjklmnprstvwxyz"[word/100]})
	}
	return strings.Join(words, " ")
}

func TestNearestAgreesWithBruteForce(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	const subjects, papers, limit = 20, 1500, 10
	w, random := jobstest.New(t), rand.New(rand.NewPCG(1, 2))
	var records []paper.Record
	for i := range papers {
		records = append(records, paper.Record{DOI: fmt.Sprint("10.5555/invented.", i), Title: inventedTitle(random, i%subjects)})
	}
	w.History(records...)
	ids, err := postgres.Column[library.PaperID](t.Context(), w.Pool, `SELECT id FROM papers ORDER BY id`)
	w.Must(err)

	// The second model replaces every vector, and their signs must follow.
	for _, synonyms := range [][]string{{"otter", "lutra"}, {"bab", "cab", "dab", "fab"}} {
		encoder := meaning.NewEncoder(textmodeltest.Write(t, synonyms))
		w.Must(encoder.Backlog(t.Context(), w.Pool, papers))
		vectors, err := meaning.Of(t.Context(), w.Pool, ids)
		w.Must(err)
		for subject := range subjects {
			asked, err := encoder.Texts(t.Context(), w.Pool, inventedTitle(random, subject))
			w.Must(err)
			// A scope within the shortlist's size is compared whole, however far its papers are.
			for _, scope := range []meaning.Scope{{}, {Among: ids[:50]}} {
				var want []meaning.Match
				for id, vector := range vectors {
					if scope.Among == nil || slices.Contains(scope.Among, id) {
						want = append(want, meaning.Match{PaperID: id, Cosine: asked[0].Dot(vector)})
					}
				}
				slices.SortFunc(want, func(a, b meaning.Match) int {
					return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(b.PaperID, a.PaperID))
				})
				got, err := meaning.Nearest(t.Context(), w.Pool, asked[0], scope, limit)
				w.Must(err)
				if !slices.Equal(got, want[:limit]) {
					t.Errorf("subject %d among %d: got\n%v, want\n%v", subject, len(scope.Among), got, want[:limit])
				}
			}
		}
	}
}
