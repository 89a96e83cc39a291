package paper_test

import (
	"regexp"
	"slices"
	"testing"

	"citewatch/domain/paper"
)

func TestATeamAgreesWithTheAuthorsPatterns(t *testing.T) {
	r, names := seeded(), paper.Names{}
	authors := func() (list []string) {
		for range 1 + r.IntN(3) {
			list = append(list, pick(r, "Ida", "I.", "Ivar", "Ida B.", "Xiao-Wei", "Xiaowei", "")+" "+
				pick(r, "Mörk", "Moerk", "Olmedo", "Olmedo Brañas", "Vale-Reed", "Reed", "van Dyk", "Li", "Moss Study Group", "?"))
		}
		return list
	}
	shared := 0
	for range 200 {
		cited := authors()
		team := paper.NewTeam(cited)
		for range 10 {
			citing := authors()
			want := slices.ContainsFunc(citing, func(name string) bool {
				person := paper.ParsePerson(name)
				return person.Name().Surname != "" && regexp.MustCompile(person.Pattern()).MatchString(paper.Byline(cited))
			})
			if team.HasAny(names.Read(citing)) != want {
				t.Fatalf("%q and %q: want %t", citing, cited, want)
			}
			if want {
				shared++
			}
		}
	}
	if shared < 100 || shared > 1900 {
		t.Errorf("%d of 2,000 pairs share an author, so one side was hardly tried", shared)
	}
}
