package relevance

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/meaning"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/text"
)

// Described returns the recent papers that are closest to a description by itself, best first, without
// those that one of the user's profiles already learns from. Neither the profile nor the description need exist yet.
// meant is the description's vector from the text model, or nil.
func Described(ctx context.Context, db postgres.DB, user account.UserID, id profile.ID, wording string, meant meaning.Vector, limit int) (
	[]Candidate, error,
) {
	b, err := loadBackground(ctx, db)
	if err != nil {
		return nil, err
	}
	s, err := b.spaceForClick(ctx, db)
	if err != nil {
		return nil, err
	}
	alone := examples{{PaperID: -1, Title: wording, Kind: Description}}
	if err := s.addDescriptions(ctx, db, description{alone[0].PaperID, wording, meant}); err != nil {
		return nil, err
	}
	models, err := s.train(ctx, db, []trainingSet{{examples: alone}})
	if err != nil {
		return nil, err
	}
	papers, err := recentOthers(ctx, db, user, id)
	if err != nil {
		return nil, err
	}
	verdicts, err := s.judge(ctx, db, models[0], papers)
	if err != nil {
		return nil, fmt.Errorf("score papers for a description: %w", err)
	}
	verdicts = slices.DeleteFunc(verdicts, func(v Verdict) bool { return v.Relevance <= 0 })
	slices.SortFunc(verdicts, bestFirst)
	verdicts = verdicts[:min(len(verdicts), limit)]
	if err := s.explain(ctx, db, verdicts, map[profile.ID]examples{0: alone}); err != nil {
		return nil, err
	}
	return candidatesOf(ctx, db, user, verdicts)
}

type description struct {
	ID     library.PaperID
	Text   string
	Vector meaning.Vector
}

// loadDescriptions gives the descriptions among some examples their vectors, as if each were a paper's title.
func (s *space) loadDescriptions(ctx context.Context, db postgres.DB, examples []library.PaperID) error {
	ids := slices.DeleteFunc(slices.Clone(examples), func(id library.PaperID) bool { return id >= 0 })
	if len(ids) == 0 {
		return nil
	}
	descriptions, err := postgres.All[description](ctx, db, `
		SELECT id, text, vector FROM unnest($1::bigint[]) id JOIN descriptions ON interest_id = -id`, ids)
	if err != nil {
		return fmt.Errorf("read descriptions: %w", err)
	}
	return s.addDescriptions(ctx, db, descriptions...)
}

func (s *space) addDescriptions(ctx context.Context, db postgres.DB, descriptions ...description) error {
	var reads pgx.Batch
	for _, d := range descriptions {
		s.setMeaning(d.ID, d.Vector)
		run, stems, counts := stemsOf(profile.SubjectOf(d.Text))
		reads.Queue(`
			SELECT coalesce(string_agg(feature, ' '), ''), array_agg(weight::real)
			FROM word_weights($1, '', $2, $3, (SELECT greatest(papers, 1) FROM library_size))`, run, stems, counts).QueryRow(func(row pgx.Row) error {
			var features string
			var weights []float32
			err := row.Scan(&features, &weights)
			s.papers[d.ID] = s.parse(features, weights)
			return err
		})
	}
	if err := postgres.InTx(ctx, db, func(tx pgx.Tx) error { return tx.SendBatch(ctx, &reads).Close() }); err != nil {
		return fmt.Errorf("weigh descriptions: %w", err)
	}
	return nil
}

// stemsOf returns a text as word_weights takes it.
func stemsOf(passage string) (run string, stems []string, counts []int) {
	var all []string
	count := map[string]int{}
	for _, token := range text.Tokens(passage) {
		all = append(all, token.Stem)
		if !text.IsStopWord(token.Word) {
			count[token.Stem]++
		}
	}
	stems = slices.Sorted(maps.Keys(count))
	for _, stem := range stems {
		counts = append(counts, count[stem])
	}
	return library.StemRun(all), stems, counts
}
