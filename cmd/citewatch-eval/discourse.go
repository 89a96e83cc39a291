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

// naiveBayes is the baseline on the known sets, as published with them.
var naiveBayes = map[string]string{"limitations": "0.603\t0.627\t0.615", "acl-arc": "0.607\t0.680\t0.642"}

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
		if example := (discourse.Example{Text: row.Text, Serves: purpose != "" && purpose == set.purpose}); row.Split == "test" {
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
	rows := []string{"method\tprecision\trecall\tF1",
		"built-in model\t" + set.figures(set.purpose.Read),
		"its cues before any training\t" + set.figures(discourse.Untrained(set.purpose).Read),
		"trained now on this set's other splits\t" + set.figures(discourse.Train(set.purpose, set.training).Read)}
	if baseline, known := naiveBayes[filepath.Base(t.Path)]; known {
		rows = append(rows, "baseline: naive Bayes\t"+baseline)
	}
	return printTable(rows...)
}

func (set labelledSentences) figures(read func([]text.Token) discourse.Reading) string {
	var labelled, answered, right int
	for _, example := range set.test {
		if example.Serves {
			labelled++
		}
		if read(text.Tokens(example.Text)).Serves() {
			if answered++; example.Serves {
				right++
			}
		}
	}
	return fmt.Sprintf("%.3f\t%.3f\t%.3f", ratio(right, answered), ratio(right, labelled), ratio(2*right, labelled+answered))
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
	return os.WriteFile(filepath.Join(t.Out, string(set.purpose)+".tsv"), []byte(discourse.Train(set.purpose, set.training).String()), 0o644)
}
