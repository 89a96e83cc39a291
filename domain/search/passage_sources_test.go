package search_test

import (
	"slices"
	"testing"

	"citewatch/domain/account"
	"citewatch/domain/paper"
	"citewatch/domain/search"
)

// traces fails the test unless the sources of a passage start with these titles, or are none if none are given.
func (s shelf) traces(viewer account.UserID, passage string, want ...string) {
	s.Helper()
	results, err := search.Sources(s.Context(), s.db, viewer, search.ReadPassage(passage), max(1, len(want)))
	if s.check(err); !slices.Equal(titlesOf(results), want) {
		s.Errorf("%s: got %q, want %q", passage, titlesOf(results), want)
	}
}

func TestSources(t *testing.T) {
	const kelp = "Otters keep kelp alive by eating urchins."
	s := newShelf(t,
		paper.Record{Title: "Coast A", Date: "1974-09", Authors: []string{"Ida Mörk"}, Abstract: kelp},
		paper.Record{Title: "Coast B", Date: "1998", Authors: []string{"Rhea Vale", "Ida Mörk"}, Abstract: kelp},
		paper.Record{Title: "Coast C", Date: "2016-03-02", Authors: []string{"Una Pell"}, Abstract: kelp},
		paper.Record{Title: "Ice A", Date: "1974", Abstract: "Glaciers surge in winter."},
		paper.Record{Title: "Ice B", Date: "1998", Abstract: "Glaciers surge in winter."},
		paper.Record{Title: "Spill A", Date: "2005", Abstract: "Seabirds died after the oil spill of 1989."},
		paper.Record{Title: "Spill B", Date: "2005", Abstract: "Seabirds died after the oil spill of 1967."},
		paper.Record{Title: "Spill C", Date: "2005", Abstract: "Seabirds died after the oil spill of 1978."})

	s.traces(anyone, "In the late 1990s otters were shown to protect kelp.", "Coast B")
	s.traces(anyone, "A study of September 1974 tied kelp to otters.", "Coast A")
	s.traces(anyone, "By 1975 it was known that otters protect kelp.", "Coast A")
	s.traces(anyone, "Mörk showed that otters protect kelp.", "Coast A", "Coast B", "Coast C")
	s.traces(anyone, "Vale et al.", "Coast B")
	s.traces(anyone, "Oil killed seabirds in 1967.", "Spill B")
	s.traces(anyone, "It was so in 1974.")
	s.traces(anyone, "Walruses sing.")

	s.traces(anyone, "Glaciers surge (1998), and otters eat urchins in kelp (2016).", "Coast B", "Coast C", "Ice B")

	// Without a date, the best result's decides between two that tie.
	s.store("test", anyone, paper.Record{Title: "Surging glaciers calve", Date: "1974"})
	s.traces(anyone, "Glaciers surge and calve.", "Surging glaciers calve", "Ice A", "Ice B")
}

func TestTimeDecidesOnlyAmongPapersThatFit(t *testing.T) {
	s := newShelf(t,
		paper.Record{Title: "A layered model for map design", Date: "2009", Authors: []string{"Ida Mörk"},
			Abstract: "We split the design of a map into four layers, each with its own threats to validity."},
		paper.Record{Title: "Time to a glucose test in a model of diabetes", Date: "2019", Authors: []string{"Una Pell"},
			Abstract: "The design of the trial lets us test four doses over time."},
		paper.Record{Title: "Reeds in drought", Date: "2012", Authors: []string{"Bo Tarn"}, Abstract: "Reeds survive drought by deep roots."},
		paper.Record{Title: "Sedges in drought", Date: "2000", Authors: []string{"Bo Tarn"}, Abstract: "Sedges survive by deep roots."},
		paper.Record{Title: "Eels A", Date: "1990", Abstract: "Eels migrate at night."},
		paper.Record{Title: "Eels B", Date: "2005", Abstract: "Eels migrate at night."})

	const layers = "The layered model splits the design of a map into four layers, each with threats to its validity. "
	s.traces(anyone, layers+"It won a Test of Time award in 2019.", "A layered model for map design")
	s.traces(anyone, layers+"It won the VIS 2019 Test of Time award.", "A layered model for map design")
	s.traces(anyone, layers+"Mörk won a Test of Time award in 2019.", "A layered model for map design")
	s.traces(anyone, layers+"Pell (2019) put such a model to the test.", "Time to a glucose test in a model of diabetes")

	s.traces(anyone, "It was found in 2000 plants that reeds survive drought by deep roots.", "Reeds in drought")
	s.traces(anyone, "It was found in 2000 that reeds survive drought by deep roots.", "Sedges in drought")

	s.traces(anyone, "Eels migrate at night. The weir closed in 1990.", "Eels A", "Eels B")
	s.traces(anyone, "Eels migrate at night. The weir closed in 2005.", "Eels B", "Eels A")
}

func TestSourcesByMoreThanSingleWords(t *testing.T) {
	s := newShelf(t,
		paper.Record{Title: "Counts of otters by passive acoustic monitoring", Date: "2001"},
		paper.Record{Title: "Counts of otters by boats", Date: "2002"},
		paper.Record{Title: "Whales and echolocation", Date: "2001"},
		paper.Record{Title: "Whales and krill", Date: "2002"},
		paper.Record{Title: "Ice shelf of the sea", Date: "2002"},
		paper.Record{Title: "Shelf of the sea ice", Date: "2001"},
		paper.Record{Title: "Walruses sing", Date: "2003"})

	s.traces(anyone, "Otters were counted.", "Counts of otters by boats")
	s.traces(anyone, "Otters were counted with PAM.", "Counts of otters by passive acoustic monitoring")
	s.traces(anyone, "Whales are echolocators.", "Whales and echolocation")
	s.traces(anyone, "It is about sea ice.", "Shelf of the sea ice")
	s.traces(anyone, "It is about an ice shelf.", "Ice shelf of the sea")
}

func TestWhatATimeIsAttachedTo(t *testing.T) {
	for passage, want := range map[string]bool{
		"Mörk (1998) counted otters.":                         true,
		"They dive (Vale et al., 2003b).":                     true,
		"See Mörk and Vale 1998.":                             true,
		"Mörk's 1998 census stands.":                          true,
		"In 1998, Mörk and Vale showed that otters dive.":     true,
		"The method was first described in 1998.":             true,
		"A 2019 field study disagrees.":                       true,
		"A study from 2019 disagrees.":                        true,
		"It won an award in 2019.":                            false,
		"The study won an award in 2019.":                     false,
		"Mörk proposed the model, which won a prize in 2019.": false,
		"In 2019 the weir closed. Mörk found otters there.":   false,
		"Otters were found. Around 2019 the weir closed.":     false,
		"The laboratory moved to Lisbon in 2019.":             false,
	} {
		if times := search.ReadPassage(passage).Times; len(times) != 1 || times[0].Attached() != want {
			t.Errorf("%s: got %+v, want one time that is attached: %t", passage, times, want)
		}
	}
}

func FuzzReadPassage(f *testing.F) {
	f.Add("In 1998, Mörk et al. (1995, 1999) showed PAMs in 2000 plants.")
	f.Fuzz(func(_ *testing.T, passage string) { search.ReadPassage(passage) })
}
