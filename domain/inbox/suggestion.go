package inbox

import (
	"slices"

	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

// A Likeness is a suggestion's score, and what it shares with its nearest seed.
type Likeness struct {
	Method     relevance.Method `json:"method,omitempty"`
	Score      float64          `json:"score"`
	Threshold  float64          `json:"threshold"`
	TFIDF      float64          `json:"tfidf"`
	CCIDF      float64          `json:"ccidf"`
	Authors    float64          `json:"authors,omitempty"`
	Meaning    float64          `json:"meaning,omitempty"`
	Neighbours float64          `json:"neighbours,omitempty"`

	// Itself is set if the paper is suggested because the user liked or saved this very one.
	Itself relevance.ExampleKind `json:"itself,omitempty"`
	// Nearest says whether what stands for the profile is a seed, a description, or a paper that was liked or saved.
	Nearest          relevance.ExampleKind `json:"nearest,omitempty"`
	Terms            []string              `json:"terms"`
	SharedReferences int                   `json:"shared_references"`
	// References names the rarest few of those.
	References   []string `json:"references,omitempty"`
	Cites        bool     `json:"cites,omitempty"`
	SharesAuthor bool     `json:"shares_author,omitempty"`
}

// withoutOverlap leaves out what the paper has in common with its nearest seed.
func (l Likeness) withoutOverlap() *Likeness {
	return &Likeness{Method: l.Method, Score: l.Score, Threshold: l.Threshold, TFIDF: l.TFIDF, CCIDF: l.CCIDF, Itself: l.Itself, Nearest: l.Nearest}
}

// How much of what a suggestion shares with its seed is named.
const (
	termsShown      = 5
	referencesShown = 3
)

// Suggested returns the reason that a verdict gives, in the words of the paper that it is about.
func Suggested(v relevance.Verdict, spelling relevance.Spelling) Reason {
	named := slices.DeleteFunc(slices.Clone(v.SharedReferences), func(title string) bool { return title == "" })
	likeness := &Likeness{
		Method: v.Method, Score: v.Relevance, Threshold: v.Threshold,
		TFIDF: v.TFIDF, CCIDF: v.CCIDF, Authors: v.Authors, Meaning: v.Meaning, Neighbours: v.Neighbours,
		Nearest: v.Nearest.Kind, Terms: spelling.Words(v.Stems, termsShown), Cites: v.Cites, SharesAuthor: v.SharesAuthor,
		SharedReferences: len(v.SharedReferences), References: named[:min(len(named), referencesShown)],
	}
	// A liked or saved paper scores well in the model that was made from it, however far it is from the seeds, so the reason says that.
	if v.Itself.Kind == relevance.Liked || v.Itself.Kind == relevance.Saved || v.Nearest.PaperID == 0 {
		likeness.Itself = v.Itself.Kind
	}
	return Reason{Explanation: profile.Explanation{Kind: profile.Seed, Work: v.Nearest.WorkID, Title: v.Nearest.Title}, Likeness: likeness}
}
