package source

import "errors"

// A Kind describes one sort of source to the admin who adds it.
type Kind struct {
	Name  string // stored with each source: "arxiv"
	Label string // "arXiv category"
	// Service is the fetch.Service's name if all sources of the kind are served from one fixed address, which
	// an admin can then replace. It is empty if each has its own, as feeds do.
	Service string
	Covers  string // one sentence on what it delivers
	// Prompt and Example label the field in which the target is given.
	Prompt, Example string
	// Choices lists every target, for kinds that have a fixed list.
	Choices []Choice
	// ByName is set if the target is picked from those that a worker finds for a name.
	ByName bool
	// Schedule is the default cron schedule, in UTC.
	Schedule string
	// Parse checks what the admin gave, without the network. Its error is shown on the form.
	Parse func(input string) (Target, error)
}

// HasAddress reports whether the kind's target is typed, and so can be corrected later.
// Changing one that was picked from a list would make it another source.
func (k Kind) HasAddress() bool { return len(k.Choices) == 0 && !k.ByName }

// ErrOnlyAName is what Parse returns for a name that has yet to be looked for.
var ErrOnlyAName = errors.New("it has to be picked from the results of a search")

// A Choice is one entry in a kind's list of targets.
type Choice struct {
	Group, Value, Label string
	// Within and Works tell apart the choices that a search has found: where each belongs, and how many papers it has.
	Within string
	Works  int
}

// A Target says what a source of some kind harvests.
type Target struct {
	Value string // in its one spelling: "cs.AI"
	Name  string // for people: "arXiv cs.AI (Artificial Intelligence)"
}
