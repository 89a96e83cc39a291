// Package discourse tells what a passage is doing: weighing something up, comparing it, or naming its limits.
package discourse

import (
	"slices"
	"strings"

	"citewatch/domain/text"
)

// A Purpose is something that a passage can be doing. The empty Purpose is none in particular.
type Purpose string

// The purposes, as a query spells them.
const (
	Advantages  Purpose = "advantages"
	Comparisons Purpose = "comparisons"
	Limitations Purpose = "limitations"
)

// Purposes lists the purposes in the order in which they are offered.
var Purposes = []Purpose{Advantages, Comparisons, Limitations}

// ParsePurpose reads a purpose's name, or its singular, in any letter case.
func ParsePurpose(name string) (Purpose, bool) {
	p := Purpose(strings.TrimSuffix(strings.ToLower(name), "s") + "s")
	if p == "drawbacks" {
		p = Advantages
	}
	if !slices.Contains(Purposes, p) {
		return "", false
	}
	return p, true
}

// Label names the purpose within a sentence.
func (p Purpose) Label() string {
	if p == Advantages {
		return "advantages and drawbacks"
	}
	return string(p)
}

// A Reading is a passage judged for one purpose.
type Reading struct {
	// Likelihood is the chance, from 0 to 1, that the passage has the purpose.
	Likelihood float64
	// Cues are the phrases that announce the purpose outright, in order.
	Cues []Cue
}

// Serves reports whether the passage more likely has the purpose than not.
func (r Reading) Serves() bool { return r.Likelihood > 0.5 }

// Read judges a passage of a sentence or two with the built-in model.
func (p Purpose) Read(passage []text.Token) Reading { return shipped()[p].Read(passage) }
