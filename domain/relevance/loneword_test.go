package relevance_test

import (
	"testing"

	"citewatch/domain/inbox/why"
	"citewatch/domain/profile"
)

func TestOneWordInCommonIsNotEnough(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *field{"with a text model": newFieldWithMeaning, "without": newField} {
		t.Run(name, func(t *testing.T) {
			f := open(t)
			description := f.described("How coral reefs recover after marine heatwaves")
			f.Profile(f.user, profile.Document{Name: "One word", Description: profile.Sentences{"Tardigrades"}})
			unrelated, related, named := f.write(2), f.titled(3, "Coral reefs"), f.titled(4, "Tardigrades")
			unrelated.Abstract += " recovers"
			f.match(unrelated, related, named)
			if f.Count(`relevance($1, $2) WHERE relevance >= threshold`, description.ProfileID, f.WorkOf(0, unrelated.DOI)) == 0 {
				t.Fatal("the one word does not reach the profile's threshold, so this shows nothing")
			}
			f.expectOutcome(unrelated, why.BelowThreshold)
			f.expectOutcome(related, why.Waiting)
			f.expectOutcome(named, why.Waiting)
		})
	}
}
