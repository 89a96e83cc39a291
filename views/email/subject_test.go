package email

import (
	"strings"
	"testing"

	"citewatch/domain/delivery"
	"citewatch/domain/library"
)

func TestASubjectCountsThePapersOfEachOrigin(t *testing.T) {
	group := func(name string, papers int) delivery.Group {
		return delivery.Group{Profile: name, FromColleagues: name == "", Works: make([]library.WorkID, papers)}
	}
	sent, radar, long := group("", 1), group("Lab radar", 6), group(strings.Repeat("Long name ", 8), 4)
	for want, groups := range map[string][]delivery.Group{
		"6 new papers for Lab radar":                         {radar},
		"7 new papers: 1 from colleagues, 6 for Lab radar":   {radar, sent},
		"10 new papers in 2 profiles":                        {radar, long},
		"11 new papers: 1 from colleagues, 10 in 2 profiles": {sent, radar, long},
	} {
		if got := (Digest{Contents: delivery.Contents{Groups: groups}}).subject(); got != want {
			t.Errorf("the subject is %q, want %q", got, want)
		}
	}
}
