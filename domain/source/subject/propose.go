package subject

import (
	"cmp"
	"context"
	"slices"

	"citewatch/domain/meaning"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/domain/source"
)

// Clues are what is known of someone's subject.
type Clues struct {
	Sentence string
	// Titles are those of some of their papers, and Records what the services say of those.
	Titles  []string
	Records []paper.Record
}

const (
	// meaningWeight makes a clearly close meaning, about 0.2 above chance, count as much as a shared phrase.
	meaningWeight = 5
	// leastScore is more than one word of a longer phrase gives.
	leastScore = 0.4
	// leastByMeaningAlone is for a passage with no word of the catalogue. Even nonsense comes near it for some subject.
	leastByMeaningAlone = 0.7
	// A subject is advised, or else offered as a runner-up, if it has this share of the best one's score.
	advisedShare, offeredShare = 0.6, 0.4
	mostAdvised, mostOffered   = 3, 6
	// A paper's home is the category or journal that it appeared in. One is advised if it is home to this share of the user's papers.
	homeShare = 0.15
	mostHomes = 5
)

// Propose returns the sources that would serve a subject, the advised ones first. It returns none if it cannot tell the field.
// The encoder may be nil, or have no model yet.
func (c *Catalogue) Propose(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, clues Clues) ([]Offer, error) {
	sentence := profile.SubjectOf(clues.Sentence)
	scores, err := c.scores(ctx, db, encoder, sentence, clues.Titles)
	if err != nil {
		return nil, err
	}
	// The user waits for the text model to read the catalogue only if words alone tell nothing.
	if len(c.bestEntries(scores)) == 0 && c.meanings.Load() == nil {
		if err := c.Prepare(ctx, db, encoder); err != nil {
			return nil, err
		}
		if scores, err = c.scores(ctx, db, encoder, sentence, clues.Titles); err != nil {
			return nil, err
		}
	}
	offers, best := c.homes(clues.Records), c.bestEntries(scores)
	inPubMed := len(best) > 0 && best[0].inPubMed
	for _, e := range best {
		if at := slices.IndexFunc(offers, func(o Offer) bool { return o.Key() == e.Key() }); at >= 0 {
			offers[at].Advised = offers[at].Advised || e.Advised
		} else {
			offers = append(offers, e.Offer)
		}
	}
	if phrases := phrasesOf(sentence); inPubMed && len(phrases) > 0 {
		if search, ok := c.offer(pubMed, searchFor(phrases)); ok {
			search.Name, search.Topics, search.Advised = "A search for your subject", phrases, true
			offers = slices.Insert(offers, 0, search)
		}
	}
	runnersUp := slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool { return o.Advised })
	return append(slices.DeleteFunc(offers, func(o Offer) bool { return !o.Advised }), runnersUp...), nil
}

// scores says how well each entry fits the clues. The sentence counts as much as all the titles together.
func (c *Catalogue) scores(ctx context.Context, db postgres.DB, encoder *meaning.Encoder, sentence string, titles []string) ([]float64, error) {
	passages := titles
	if sentence != "" {
		passages = append(slices.Clip(titles), sentence)
	}
	total := make([]float64, len(c.entries))
	if len(passages) == 0 {
		return total, nil
	}
	closeness, err := c.closeness(ctx, db, encoder, passages)
	if err != nil {
		return nil, err
	}
	for p, passage := range passages {
		weight := 1.0
		if p < len(titles) {
			weight /= float64(len(titles))
		}
		byWords := c.words.scores(passage, len(c.entries))
		meaningCounts := len(closeness) > 0 && (slices.Max(byWords) > 0 || meaningWeight*slices.Max(closeness[p]) >= leastByMeaningAlone)
		for i, score := range byWords {
			if meaningCounts {
				score += meaningWeight * closeness[p][i]
			}
			total[i] += weight * score
		}
	}
	return total, nil
}

// bestEntries returns the entries that score well, best first.
// Only one of OpenAlex's is advised, since each is thousands of papers a month.
func (c *Catalogue) bestEntries(scores []float64) []entry {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var best []entry
	advised, hasSubfield := 0, false
	for _, i := range order[:min(len(order), mostOffered)] {
		e, top := c.entries[i], scores[order[0]]
		if scores[i] < max(leastScore, offeredShare*top) {
			break
		}
		isSubfield := e.Kind.Name == openAlex
		secondSubfield := isSubfield && hasSubfield
		e.Advised = advised < mostAdvised && scores[i] >= advisedShare*top && !secondSubfield
		if e.Advised {
			advised, hasSubfield = advised+1, hasSubfield || isSubfield
		}
		best = append(best, e)
	}
	return best
}

// homes returns the categories and journals that papers come from, the commonest first.
func (c *Catalogue) homes(records []paper.Record) []Offer {
	proposals := source.Propose(c.kinds, nil, records)
	var offers []Offer
	for i, p := range proposals[:min(len(proposals), mostHomes)] {
		offer := Offer{Kind: p.Kind, Target: p.Target, Name: plainName(p.Kind.Name, p.Target)}
		if at := slices.IndexFunc(c.entries, func(e entry) bool { return e.Key() == offer.Key() }); at >= 0 {
			offer = c.entries[at].Offer
		}
		offer.Papers = p.Papers
		offer.Advised = i == 0 || float64(p.Papers) >= homeShare*float64(len(records))
		offers = append(offers, offer)
	}
	return offers
}
