package library

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"citewatch/domain/paper"
	"citewatch/domain/query"
	"citewatch/domain/text"
)

// analyses hold the results of the slow part of indexing, which is done before the identity lock is taken.
// They are keyed by content, so none is ever out of date.
type analyses struct {
	texts map[textKey]analysedText
	// bibliographies are keyed by the digest of their record.
	bibliographies map[string][]mention
}

func newAnalyses() *analyses {
	return &analyses{texts: map[textKey]analysedText{}, bibliographies: map[string][]mention{}}
}

// An analysedText is what a paper's words add to each table, without the paper's ids.
type analysedText struct {
	language  text.Language
	words     []any
	sentences [][]any
	stems     []string
	counts    []int32
}

type textKey [sha256.Size]byte

func textKeyOf(r paper.Record) textKey {
	hash := sha256.New()
	for _, list := range [][]string{{r.Title, r.Abstract, r.Venue}, r.Authors, r.Affiliations} {
		for _, part := range list {
			hash.Write(append([]byte(part), 0))
		}
		hash.Write([]byte{1})
	}
	for _, section := range r.Sections {
		hash.Write([]byte(section.Heading + "\x00" + section.Text + "\x00"))
	}
	return textKey(hash.Sum(nil))
}

// add analyses whatever the views have that is not analysed yet.
func (a *analyses) add(views []view) {
	for _, v := range views {
		if _, done := a.texts[v.textKey]; !done {
			document := query.Analyse(v.record)
			analysed := analysedText{
				language:  text.LanguageOf(v.record.Abstract),
				words:     wordValues(document),
				sentences: sentenceValues(v.record.Abstract),
			}
			analysed.stems, analysed.counts = termsOf(document)
			a.texts[v.textKey] = analysed
		}
		for _, r := range v.records {
			if _, done := a.bibliographies[string(r.digest)]; !done {
				a.bibliographies[string(r.digest)] = mentionsIn(r.Record)
			}
		}
	}
}

// effortUnderLock is how much a writer may analyse while it holds the lock. For so little, starting again would cost more.
const effortUnderLock = stepEffort / 10

// A notAnalysedError asks for views to be analysed outside the lock.
type notAnalysedError struct{ views []view }

func (e *notAnalysedError) Error() string {
	return fmt.Sprintf("%d papers have not been analysed", len(e.views))
}

// require makes sure, under the lock, that the views are analysed. If that would take long it returns a notAnalysedError.
func (a *analyses) require(views []view) error {
	missing := 0
	for _, v := range views {
		if _, done := a.texts[v.textKey]; !done {
			missing += textEffort(v.record)
		}
		for _, r := range v.records {
			if _, done := a.bibliographies[string(r.digest)]; !done && len(r.References) > 0 {
				missing += effortOf(r.Record)
			}
		}
	}
	if missing > effortUnderLock {
		return &notAnalysedError{views}
	}
	a.add(views)
	return nil
}

// mentions returns a copy of the references of all of a view's records, for a referencePlacer to place.
func (a *analyses) mentions(v view) []*mention {
	var mentions []*mention
	for _, r := range v.records {
		own := slices.Clone(a.bibliographies[string(r.digest)])
		for i := range own {
			mentions = append(mentions, &own[i])
		}
	}
	return mentions
}
