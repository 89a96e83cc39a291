package profile

import (
	"slices"
	"testing"
)

// A kind that lacks one of these would find nothing, or be left out of an exported profile, without any error.
func TestEveryKindHasItsRulesAndAPlaceInAProfileFile(t *testing.T) {
	sections := new(Document).Sections()
	for _, kind := range Kinds {
		if r := kind.rules(); r.limit == 0 || (r.hits != nil) == r.suggests {
			t.Errorf("%s needs a limit, and either to have hits or to suggest", kind)
		}
		if !slices.ContainsFunc(sections, func(s Section) bool { return s.Kind == kind }) {
			t.Errorf("a Document has no section for %s", kind)
		}
	}
}
