package main

import (
	"fmt"
	"os"
	"path/filepath"

	"citewatch/domain/text"
	"citewatch/domain/text/discourse"
)

type discourseTask struct {
	Path string `arg:"" help:"A folder with sentences.jsonl." type:"path"`
}

// purposeOfLabel gives the labels that stand for a purpose. Any other stands for none.
var purposeOfLabel = map[string]discourse.Purpose{"limitation": discourse.Limitations,
	"comparison": discourse.Comparisons, "better": discourse.Comparisons, "worse": discourse.Comparisons}

// labelledSentences are a set's examples of its purpose. Nothing is ever learned from test.
type labelledSentences struct {
	purpose        discourse.Purpose
	training, test []discourse.Example
}

func readSentences(folder string) (set labelledSentences, err error) {
	rows, err := readJSONLines[struct{ Text, Label, Split string }](filepath.Join(folder, "sentences.jsonl"))
	if err != nil {
		return set, err
	}
	for _, row := range rows {
		purpose := purposeOfLabel[row.Label]
		if set.purpose == "" {
			set.purpose = purpose
		}
		example := discourse.Example{Text: row.Text, Serves: purpose != "" && purpose == set.purpose}
		if row.Split == "test" {
			set.test = append(set.test, example)
		} else {
			set.training = append(set.training, example)
		}
	}
	if set.purpose == "" {
		return set, fmt.Errorf("%s has no sentence labelled limitation or comparison, and citewatch looks for no other role", folder)
	}
	return set, nil
}

func (t discourseTask) Run() error {
	set, err := readSentences(t.Path)
	if err != nil {
		return err
	}
	fmt.Printf("Finding %s in the %d sentences of the test split.\n\n", set.purpose, len(set.test))
	rows := []string{"method\tprecision\trecall\tF1\taccuracy",
		"built-in model\t" + set.cells(set.purpose.Read),
		"its cues before any training\t" + set.cells(discourse.Untrained(set.purpose).Read),
		"trained now on this set's other splits\t" + set.cells(discourse.Train(set.purpose, set.training).Read)}
	return printTable(append(rows, baselineRows(discourseBaselines, t.Path)...)...)
}

func (set labelledSentences) cells(read func([]text.Token) discourse.Reading) string {
	var found retrieval
	var accuracy tally
	for _, example := range set.test {
		serves := read(text.Tokens(example.Text)).Serves()
		found.count(serves, example.Serves)
		accuracy.count(serves == example.Serves)
	}
	return fmt.Sprintf("%s\t%.3f", found.cells(), accuracy.share())
}

type trainCuesTask struct {
	Path string `arg:"" help:"Labelled sentences, as the discourse task reads them." type:"path"`
	Out  string `help:"The folder that the purpose's weights go in." type:"path" default:"domain/text/discourse/learned" placeholder:"DIR"`
}

func (t trainCuesTask) Run() error {
	set, err := readSentences(t.Path)
	if err != nil {
		return err
	}
	weights := discourse.Train(set.purpose, set.training).String()
	return os.WriteFile(filepath.Join(t.Out, string(set.purpose)+".tsv"), []byte(weights), 0o644)
}
