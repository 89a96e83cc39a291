package main

import (
	"path/filepath"
	"strings"
)

// A baseline is another method's result on each set that it is known for. The tasks print, for each set,
// every baseline that is the strongest there by some column. docs/measurements.md says where they come from.
type baseline struct {
	name    string
	results bySet
}

// bySet gives the cells of a row by the name of a set's folder or file. Spaces separate them, and "-" is an empty one.
type bySet map[string]string

// baselineRows returns a table's rows for the baselines that are known for the set at path.
func baselineRows(baselines []baseline, path string) (rows []string) {
	toCells := strings.NewReplacer(" ", "\t", "-", "")
	for _, b := range baselines {
		if result, known := b.results[filepath.Base(path)]; known {
			rows = append(rows, "baseline: "+b.name+"\t"+toCells.Replace(result)+"\t")
		}
	}
	return rows
}

// rankBaselines are MAP. ASReview's come from baselines/run_asreview.py, and the others are quoted.
var rankBaselines = map[startingPoint][]baseline{
	fromSeeds: {
		{"CiteSeer's TFIDF", bySet{
			"synergy": "0.256", "cystic-fibrosis": "0.312", "csfcube": "0.399", "vis-readers": "0.080", "arxiv-lists": "0.265"}},
		{"arxiv-sanity-lite's method", bySet{
			"synergy": "0.248", "cystic-fibrosis": "0.305", "csfcube": "0.356", "vis-readers": "0.088", "arxiv-lists": "0.456"}},
		{"ASReview's default model, at its best start", bySet{
			"synergy": "0.275", "cystic-fibrosis": "0.308", "csfcube": "0.362", "vis-readers": "0.080", "arxiv-lists": "0.483"}},
		{"words, LSA and smoothing", bySet{
			"synergy": "0.328", "cystic-fibrosis": "0.419", "csfcube": "0.396", "vis-readers": "0.098", "arxiv-lists": "0.505"}},
		{"word pairs, LSA and smoothing", bySet{
			"synergy": "0.334", "cystic-fibrosis": "0.405", "csfcube": "0.423", "vis-readers": "0.099", "arxiv-lists": "0.549"}},
	},
	fromDescription: {{"BM25", bySet{"arxiv-lists": "0.410"}}},
	fromBoth:        {{"word pairs, LSA and smoothing, with BM25", bySet{"cystic-fibrosis": "0.434", "arxiv-lists": "0.567"}}},
}

// filterBaselines are F1, quoted.
var filterBaselines = []baseline{
	{"TFIDF, best fixed threshold", bySet{"synergy": "0.228", "cystic-fibrosis": "0.277", "vis-readers": "0.059"}},
	{"centroid moved by ratings", bySet{"synergy": "0.286", "cystic-fibrosis": "0.228", "vis-readers": "0.111"}},
	{"the same, with the amount following precision", bySet{"synergy": "0.317", "cystic-fibrosis": "0.270", "vis-readers": "0.102"}},
}

// duplicatesBaselines have the columns of duplicatesHeader. The last comes from baselines/run_bibdedupe.py, and the others are quoted.
var duplicatesBaselines = []baseline{
	{"title cosine of 0.8 and a shared author", bySet{
		"medrxiv-journal": "429 0.894 11 0.975 0.894 0.933",
		"dblp-acm":        "- 0.954 172 0.662 0.954 0.782",
		"cora":            "- 0.910 41 0.761 0.756 0.758"}},
	{"same title, or abstract cosine of 0.5", bySet{"preprint-abstracts": "107 0.915 0 1.000 0.915 0.955"}},
	{"Ditto, trained, on preselected pairs", bySet{"dblp-acm": "- - - - - 0.990"}},
	{"ASySD, as published", bySet{
		"cytology-screening": "751 0.973 1", "diabetes": "1259 0.998 0", "haematology": "109 0.807 0", "stroke": "302 0.962 0"}},
	{"BibDedupe, as published", bySet{
		"cytology-screening": "766 0.992 0", "diabetes": "1261 1.000 0", "haematology": "120 0.889 0", "stroke": "312 0.994 0"}},
	{"BibDedupe, on these files", bySet{
		"cytology-screening": "766 0.992 0 1.000 0.985 0.992",
		"cora":               "973 0.822 8 0.846 0.629 0.722",
		"dblp-acm":           "1345 0.605 157 0.548 0.605 0.575",
		"diabetes":           "1261 1.000 0 1.000 1.000 1.000",
		"haematology":        "120 0.889 1 0.985 0.828 0.900",
		"stroke":             "312 0.994 0 1.000 0.996 0.998"}},
}

// noveltyBaselines are quoted, with all the columns of the novelty task.
var noveltyBaselines = []baseline{
	{"max cosine", bySet{
		"argkp":            "0.497 0.513 0.505 0.717 0.705 0.711 0.608 0.951 0.210",
		"preprint-changes": "0.583 0.500 0.538 0.901 0.928 0.914 0.726 0.929 0.507",
		"research-ideas":   "0.444 0.364 0.400 0.481 0.565 0.520 0.460 0.909 0.217",
		"short-answers":    "0.960 1.000 0.980 1.000 0.970 0.985 0.982 1.000 0.970"}},
	{"new-word ratio", bySet{
		"research-ideas":    "0.529 0.409 0.462 0.536 0.652 0.588 0.525 1.000 0.000",
		"trec-ts-documents": "0.368 0.377 0.372 0.921 0.918 0.920 0.646 0.950 0.405"}},
	{"mean of max cosine and new-word ratio", bySet{
		"argkp":             "0.492 0.588 0.536 0.736 0.655 0.693 0.614 0.945 0.198",
		"preprint-changes":  "0.421 0.571 0.485 0.906 0.841 0.872 0.679 0.857 0.536",
		"trec-ts-sentences": "0.329 0.371 0.349 0.943 0.932 0.937 0.643 0.950 0.396"}},
	{"share of new sentences", bySet{
		"trec-ts-documents": "0.374 0.382 0.378 0.922 0.919 0.920 0.649 0.951 0.335"}},
}

// discourseBaselines are precision, recall, F1 and accuracy, quoted.
var discourseBaselines = []baseline{
	{"naive Bayes", bySet{"limitations": "0.603 0.627 0.615", "acl-arc": "0.607 0.680 0.642"}},
	{"Kilicoglu et al., an SVM", bySet{"limitations": "- - - 0.896"}},
	{"Kilicoglu et al., rules that know the section", bySet{"limitations": "- - - 0.915"}},
}

// linkBaselines are MRR, and the shares that are first and in the first ten, quoted.
var linkBaselines = []baseline{
	{"BM25", bySet{"scisummnet": "0.303 0.217 0.460"}},
	{"BM25 with a year bonus", bySet{"scisummnet": "0.500 0.386 0.719"}},
}

// strategyBaselines are recall by the strategy's id, quoted.
var strategyBaselines = []baseline{
	{"a plain reading of words and *", bySet{
		"cardiac-arrest-wos": "- 0.73", "cardiac-arrest-ebsco-a": "- 0.97", "cardiac-arrest-ebsco-b": "- 0.73", "woodpecker-scopus": "- 0.87"}},
}

// clusterBaselines are the mean of the sets' pair F1, quoted.
var clusterBaselines = []baseline{{"TF-IDF cosine over 0.6, on the CiteSeer and Cora sets", bySet{"clusters.jsonl": "- - - 0.917"}}}

// pdfBaselines are the share of right titles. The first is quoted with the set, and the second by GROBID's makers.
var pdfBaselines = []baseline{
	{"title by the largest font, on the 40 files", bySet{"pdf": "88%"}},
	{"title by GROBID, on other files", bySet{"pdf": "92%"}},
}

// parseBaseline is quoted from GROBID's makers.
const parseBaseline = "baseline: GROBID, all fields, on its own data\t\t\t\t0.870"
