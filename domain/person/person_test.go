package person_test

import (
	"reflect"
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/person"
)

// All papers and people here are invented.

func trace(title, authors string, affiliations ...string) person.Trace {
	r := paper.Record{Title: title, Authors: strings.Split(authors, ", "), Affiliations: affiliations}
	return person.ParseName("W. Fen").TraceOf(r, func(string) bool { return false })
}

var (
	onKelp    = trace("Kelp forests after urchin outbreaks", "Wei Fen, Ida Mörk, Rhea Vale", "Dept of Biology, Selkie University, Norland")
	onTurbine = trace("Turbine blade fatigue", "Wei Fen, Per Annen, Bo Tarn, Jun Li, Pia Annensen", "Dept of Biology, Rope Institute, Norland")
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		name string
		person.Trace
		want person.Authorship
	}{
		{"the person's team", trace("Otter diets", "Wei Fen, Ida Mörk, Rhea Vale"), person.Theirs},
		{"the person's subject", trace("Urchin outbreaks in kelp", "W Fen, Al New"), person.Theirs},
		{"the person's university", trace("Otter diets", "W Fen, Al New", "Selkie University"), person.Theirs},
		{"the namesake's team", trace("Gearbox noise", "Wei Fen, Per Annen, Bo Tarn"), person.Namesakes},
		{"the namesake's co-author and subject", trace("Fatigue of turbine towers", "Wei Fen, Bo Tarn"), person.Namesakes},
		{"one co-author of the namesake's", trace("Gearbox noise", "Wei Fen, Bo Tarn"), person.Doubtful},
		{"the namesake's subject and place", trace("Turbine blade icing", "Wei Fen", "Rope Institute"), person.Doubtful},
		{"two common initials", trace("Otter diets", "Fen W, Tarn B, Li J"), person.Doubtful},
		{"the namesake's team by initials", trace("Gearbox noise", "Fen W, Annensen P, Tarn B, Li JX"), person.Namesakes},
		{"the namesake's team and a second Fen", trace("Gearbox noise", "Wei Fen, Per Annen, Bo Tarn, W Fen"), person.Doubtful},
		{"both teams", trace("Gearbox noise", "Wei Fen, Per Annen, Bo Tarn, Ida Mörk"), person.Doubtful},
		{"the namesake's team, with another given name", trace("Gearbox noise", "Wen Fen, Per Annen, Bo Tarn"), person.Doubtful},
		{"a department that both have", trace("Otter diets", "Wei Fen", "Dept of Biology, Norland"), person.Doubtful},
	} {
		if got := person.Judge(c.Trace, []person.Trace{onKelp}, []person.Trace{onTurbine}); got != c.want {
			t.Errorf("%s: got standing %d, want %d", c.name, got, c.want)
		}
	}
	if person.Judge(onTurbine, nil, nil) != person.Theirs || person.Judge(trace("Otters", "Wei Fen Olmedo"), nil, nil) != person.Doubtful {
		t.Error("before any verdict, just a name that fits only by its middle part is doubtful")
	}
}

func TestGroups(t *testing.T) {
	traces := []person.Trace{onTurbine, onKelp, trace("Otter diets", "W Fen, Ida Mörk, Rhea Vale"), trace("Sonnets", "Wei Fen"), trace("Urchin outbreaks", "Wei Fen")}
	if got, want := person.Groups(traces), [][]int{{1, 2, 4}, {0}, {3}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
