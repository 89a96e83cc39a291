package citation_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"citewatch/domain/citation"
	"citewatch/domain/paper"
	"citewatch/testdata/sharedtest"
)

// All references in this package's tests are invented.

const otterTitle = "Seasonal diet of otters in upland rivers"

var printed = map[string]paper.Reference{
	"[12] Ida Mörk and Rhea Vale. Seasonal diet of otters in upland rivers. In Proceedings of the Wetland Conference, pages 1–9, 2019.": {
		Authors: []string{"Ida Mörk", "Rhea Vale"}, Title: otterTitle, Year: 2019, Venue: "Proceedings of the Wetland Conference"},
	"3. Mörk IB, van Dyk R, et al. Seasonal diet of otters in upland rivers. J Wet Mamm. 2019;12(3):101-19. doi: 10.5555/Otter.1. PMID: 123456.": {
		Authors: []string{"I. B. Mörk", "R. van Dyk"}, Title: otterTitle, Year: 2019, Venue: "J Wet Mamm", DOI: "10.5555/otter.1", PMID: "123456"},
	"Mörk, I., & Vale, R.-J. (2019a). Do otters (Lutra lutra) sleep? Wet Mammals, 12, 101–119. https://doi.org/10.5555/ otter. 02. 7, 9": {
		Authors: []string{"I. Mörk", "R.-J. Vale"}, Title: "Do otters (Lutra lutra) sleep?", Year: 2019, Venue: "Wet Mammals", DOI: "10.5555/otter.02"},
	"[MV19] I. Mörk, “Seasonal diet of otters in upland rivers,” arXiv preprint arXiv:1901.00042v2, 2019.": {
		Authors: []string{"I. Mörk"}, Title: otterTitle, Year: 2019, ArXiv: "1901.00042"},
	"I. Mörk and R. Vale, Phys. Rev. D 12, 101 (1999), hep-th/9901042.": {
		Authors: []string{"I. Mörk", "R. Vale"}, Year: 1999, Venue: "Phys. Rev. D", ArXiv: "hep-th/9901042"},
	"": {},
}

func TestParse(t *testing.T) {
	for raw, want := range printed {
		got := citation.Parse(raw)
		if want.Raw = raw; want.Venue == "" {
			got.Venue = "" // labellers disagree on whether arXiv is one
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestCompleteKeepsWhatTheSourceSaid(t *testing.T) {
	got := citation.Complete(paper.Reference{Raw: "I. Mörk. " + otterTitle + ". Wet Mammals, 2019. doi:10.5555/typo", DOI: "10.5555/otter.1"})
	if got.Title != otterTitle || got.DOI != "10.5555/otter.1" {
		t.Errorf("got %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	for raw := range printed {
		f.Add(raw)
	}
	f.Add(strings.Repeat("A. B, ", 600))
	f.Fuzz(func(t *testing.T, raw string) {
		ref := citation.Parse(raw)
		if !strings.Contains(ref.Raw, ref.Title) || !strings.Contains(ref.Raw, ref.Venue) {
			t.Errorf("a field of %+v is not in its text", ref)
		}
		if !utf8.ValidString(ref.Title + "|" + ref.Venue + "|" + ref.DOI + "|" + strings.Join(ref.Authors, "|")) {
			t.Errorf("%+v is not valid text", ref)
		}
		sketch := citation.SketchOf(ref)
		if len(sketch.Blocks()) > 0 && citation.Compare(sketch, sketch) == citation.Different {
			t.Errorf("%+v differs from itself", sketch)
		}
	})
}

func TestAParserLearnsAndSurvivesItsFile(t *testing.T) {
	example := func(author, title string) citation.Example {
		return citation.Example{Raw: "2001 | " + title + " | " + author, Authors: author, Title: title, Year: 2001}
	}
	var examples []citation.Example
	for _, author := range []string{"Ida Mörk", "Rhea Vale", "Tom Reed", "Ann Fern"} {
		for _, title := range []string{"Moss on stone", "Reed beds", "Why eels hide in mud", "Pollen counts"} {
			examples = append(examples, example(author, title))
		}
	}
	file, err := citation.Train(examples).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	var parser citation.Parser
	if err := parser.UnmarshalBinary(file); err != nil {
		t.Fatal(err)
	}
	if got := parser.Parse(example("Bo Lind", "Otters at play").Raw); got.Title != "Otters at play" || got.Year != 2001 {
		t.Errorf("got %+v", got)
	}
	if again, _ := citation.Train(examples).MarshalBinary(); !bytes.Equal(file, again) {
		t.Error("training twice gave two models")
	}
	if parser.UnmarshalBinary(file[:40]) == nil {
		t.Error("a truncated model was accepted")
	}
}

// This is no measure of quality, since the model has seen these references.
// It fails when the features have changed and the model was not trained again.
func TestTheModelFitsItsTrainingData(t *testing.T) {
	data, err := os.ReadFile(sharedtest.Path(t, "references/parse.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var examples []citation.Example
	for line := range bytes.Lines(data) {
		var example citation.Example
		if err := json.Unmarshal(line, &example); err != nil {
			t.Fatal(err)
		}
		examples = append(examples, example)
	}
	if !citation.TrainedOn(examples) {
		t.Error("the model was trained on something else")
	}
	const sample = 300
	right := 0
	for i := range sample {
		if example := examples[i*len(examples)/sample]; paper.TitleKey(citation.Parse(example.Raw).Title) == paper.TitleKey(example.Title) {
			right++
		}
	}
	if right < sample*95/100 {
		t.Errorf("%d of %d titles are right", right, sample)
	}
}
