package strategy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"citewatch/domain/paper"
	"citewatch/domain/query"
	"citewatch/domain/query/strategy"
)

// All strategies and papers here are invented.

func mustRead(t *testing.T, input string, want strategy.Dialect) *strategy.Strategy {
	t.Helper()
	if got := strategy.Detect(input); got != want {
		t.Errorf("%q is taken for %s, want %s", input, got.Label(), want.Label())
	}
	s, err := strategy.Read(input, want)
	if err != nil {
		t.Fatalf("%q: %v", input, err)
	}
	return s
}

// document takes "title // abstract".
func document(printed string) *query.Document {
	title, abstract, _ := strings.Cut(printed, " // ")
	return query.Analyse(paper.Record{Title: title, Abstract: abstract, Authors: []string{"Ida Mörk"}, Venue: "Moss & Fern Letters"})
}

// A worked case gives papers with a | between them.
type worked struct{ strategy, finds, misses string }

var workedCases = map[strategy.Dialect][]worked{
	strategy.Own: {
		{"heron NEAR/3 diet", "The heron and its diet", ""},
		{`"crane diet"~3`, "Crane winter diet", ""},
		{"wom?n", "Women who keep bees", ""},
		{"allintitle: heron diet", "Heron diet", "Heron // diet"},
		{"1. heron diet\n2. \"sea otter\"\n", "Diet of herons|Sea otters", "Heron"},
		{"(heron OR\n egret)\nAND diet\n-fish", "Egret diet", "Egret|Egret diet of fish"},
		{`((heron OR egret AND (diet))`, "Heron|Egret diet", "Egret"},
		{"TI RADS thyroid", "Thyroid // TI-RADS", ""},
		{"myeloma OR MM relapse", "MM relapse", "Relapse"},
		{`MoS$_2$ $\alpha$ helix`, "MoS2 α-helix", ""},
	},
	strategy.Ovid: {
		{"egret adj3 diet", "Egret winter diet|Diet: red winter egret|Diet of the young white egret", "Egret red white winter diet"},
		{"(egret adj1 diet).tw.", "Diet egret", "Egret winter diet"},
		{"(egret adj diet).tw.", "Egret diet", "Diet egret|Egret winter diet"},
		{"egret diet.tw.", "Egret diets", "Diet of egrets"},
		{"ptarmig$", "Ptarmigan moult", ""},
		{"dog$1.ti. or cat*2.ti.", "Dogs|Catty", "Dogma|Cattle"},
		{"colo?r.ti. or wom#n.ti.", "Color|Colour|Woman", "Womn|Colooor"},
		{"(sensitiv: or magn*or MR).mp.", "Sensitivity|Magnets|MR", ""},
		{"curlew.ti,ab.", "Curlews|Birds // A curlew", ""},
		{"curlew.ti. and diet.ab", "Curlew // diet", "Diet // curlew"},
		{"(curlew).ti. ab . or whimbrel.ti. or snipe.tw", "Birds // curlew|Whimbrel|Snipe", "Birds // whimbrel"},
		{"stroke.tw. not aids.tw.", "Computer-aided triage of stroke", "Stroke in AIDS"},
		{"heron.tw. or egret.tw. and diet.tw.", "Heron diet|Egret diet", "Heron"},
		{"heron.tw. and diet.tw. or egret.tw.", "Heron diet|Egret", "Heron"},
		{"exp Infant, Newborn/di, ra [Diagnosis]", "Newborn infants", "Infants"},
		{"exp *Wounds and Injuries/ or Outcome Assessment (Health Care)/", "Wounds|An injury|Assessing outcomes", "Health care"},
		{"Breast Feeding/", "Breastfeeding", ""},
		{"Mork I.au. and fern.jn.", "Anything", ""},
		{"1 heron.tw. (120)\n2 egret.tw. (7)\n3 stork.tw. (1\n4 or/1-2,3 (130)\n5 diet.tw. [mp=title, abstract] (9)\n6 4 and 5 (3)", "Stork diet", "Stork|Diet"},
		{"heron.tw.\n\n3 D.tw.\n1 and 2\nremove duplicates from 3", "Heron in 3D", "Heron"},
		{"Database: Ovid MEDLINE(R) <1946 to May 2031>\nSearch Strategy:\n-----\n1\t(heron or\negret).tw.\t1,204\n2\tdiet.tw.\t88\n1 and 2", "Egret diet", "Egret"},
		{"1. heron.tw.\n2. exp animals/ not humans.sh.\n3. 1 not 2\n4. limit 3 to (humans and yr=\"1990 - 2005\")\n5. (2004* or 2005*).ed.\n6. 4 and 5", "Heron and other animals", "Animals"},
		{"1. heron.tw.\n2. randomized controlled trial.pt.\n3. 1 and 2 and Humans/", "Heron", ""},
		{"1. heron.tw.\n2. clinical trial.pt. or placebo.ab.\n3. 1 and 2", "Heron // placebo|Heron: a clinical trial", "Heron"},
		{"heron.tw. not (child.ti. not Adult/)", "Heron and child", ""},
		{"heron.tw. not (child.ti. not (adult.ti. or Adult/))", "Heron and child", ""},
		{"heron.tw. not (rat.ti. and Mice/)", "Heron and rats|Heron, rats and mice", ""},
		{"heron.tw. not (rat.ti. or Mice/)", "Heron and mice", "Heron and rats"},
		{"1\theron.tw.\t12 345\tAdvanced\tDisplay More\n2\tdiet.ab. /freq=2\t88\tAdvanced\n3\t1 and 2\t5\tAdvanced", "Heron // diet", "Heron"},
		{"| # | Searches | Results |\n|---|---|---|\n| 1 | heron.tw. | 12 |\n| 2 | diet | 88 |\n| 3 | 1 and 2 | 5 |", "Heron diet", "Heron"},
		{"1\nheron.tw.\n1,204\n2\ndiet.tw.\n88\n3\n1 and 2\n5", "Heron diet", "Heron"},
		{"1 heron* 345\n2 diet 88\n3 1 and 2 12", "Heron diet", "Heron"},
		{"1 type 2\n2 covid 19\n3 1 and 2", "Type 2 and COVID-19", "Type 1 and COVID-19"},
		{"1. heron\n2. diet\n3. Combine 1 AND 2", "Heron diet", "Heron"},
		{"1 heron.tw.\n2 egret.tw.\n3 1 or 2\nResults were limited to English or German\n* denotes truncation; tw, text word", "Egret", "German"},
		{"1 heron*\n2 egret*\nDiet or prey terms\n3 diet.tw.\n4 (1 or 2) and 3", "Diet of egrets", "Egret"},
		{"MEDLINE\nheron.tw.\negret.tw.\n1 or 2", "Egret", "MEDLINE"},
		{"heron.tw. and (humans/ or patient*.tw.) and humans.mp.", "Heron", ""},
		{"heron.tw. and (dt.fs. or trial.ti.)", "Drug therapy for a heron|Heron trial", "Heron"},
		{"heron.tw. and (aspirin.tw. or 50-78-2.rn.)", "Heron on aspirin", "Heron"},
		{"1 heron.tw.\n2 (animals not humans).mp.\n3 1 not 2", "Herons and other animals", ""},
		{"heron.su. and (2019* or 2020*).dt.", "Heron", "Egret"},
		{"(type adj (1 or 2)).tw.\ndiabetes.tw.\n1 and 2", "Type 2 diabetes", "Type 3 diabetes"},
	},
	strategy.PubMed: {
		{"plover[Text Word]", "Plovers", ""},
		{`"hip pain"[tiab:~2]`, "Pain in the hip", "Pain in the left hip"},
		{"heron[ti] OR egret[ti] AND diet[tiab]", "Heron // diet", "Heron"},
		{"heron[ti] not fish[tiab] or egret[ti]", "Egret fish|Heron", "Heron fish"},
		{"sea otter*[tiab] OR river mink", "Sea otters|Mink of the river", "Otter at sea"},
		{"“Otters/physiology”[Mesh:NoExp] AND english[la] AND (\"2001\"[dp] : \"2005\"[dp]) NOT (animals[mh] NOT humans[mh]) NOT review[pt]", "An otter review of animals", "Mink"},
		{"#1 heron[tiab]\n# 2: egret[tiab]\n#3(#1 OR 2) NOT medline[sb]", "Egret", "2"},
		{"#3 Search: #1 AND #2 Sort by: Most Recent\t12\n#2 Search: diet[tiab]\t3,400\n#1 Search: heron[tiab]\t90", "Heron diet", "Heron"},
		{"#3\tSearch: #1 AND #2\t120\t10:22:01\n#2\tSearch: diet[tiab]\t5000\t10:21:01\n#1\tSearch: heron[tiab]\t9000\t10:20:01", "Heron diet", "Heron"},
		{"Search number\tQuery\tSort By\tFilters\tSearch Details\tResults\tTime\n2\t#1 AND diet[tiab]\t\t\theron[tiab] AND diet[tiab]\t9\t10:21:01\n" +
			"1\theron[tiab]\tMost Recent\t\t\"heron\"[Title/Abstract]\t90\t10:20:01", "Heron diet", "Heron"},
		{"#1\tAdd\tSearch heron[tiab]\t50\t10:21:01\n#2\tDiet terms\tdiet[tiab] OR prey[tiab]\t900\n#3\t#1 AND #2", "Heron diet", "Heron"},
		{"#1 heron[tiab]\n#2 diet 45,678\n#3 #1 AND #2 Publication date from 2010/01/01 to 2020/01/01\n#4 Limit #3 to English", "Heron diet", "Heron"},
		{"Population\n(heron[tiab] OR egret[tiab])\nAND\nIntervention\n(diet[tiab])", "Egret diet", "Egret|Diet|Population"},
		{"heron[tiab] AND (systematic[sb] OR meta-analysis[tiab])", "A systematic review of herons", "Heron"},
		{`heron[tiab] AND ("2020"[dp] OR preprint[tiab])`, "Heron", ""},
		{`heron[tiab] AND (randomized controlled trial[pt] OR "Random Allocation"[mh])`, "Herons: a randomised trial", "A randomised trial"},
		{"Mork I[au]", "Anything", ""},
	},
	strategy.Scopus: {
		{"stork W/3 diet", "Diet of the white stork", "Diet of the big white stork"},
		{"TITLE-ABS-KEY(stork PRE/1 diet)", "Stork winter diet", "Diet stork|Stork and its diet"},
		{"TITLE-ABS-KEY(dunlin)", "Dunlins", ""},
		{"TITLE-ABS-KEY(dunlin) AND TITLE-ABS-KEY(diet) 345 document results", "Dunlin diet", ""},
		{"TITLE(heron OR egret AND diet)", "Heron diet", "Heron|Birds // heron diet"},
		{"TITLE(heron OR egret W/0 diet)", "Heron diet", "Heron"},
		{"TITLE(heron AND NOT fish AND frog)", "Heron fish", "Heron fish frog"},
		{"ABS(wom?n) OR TITLE({grey heron} OR \"sea ott*\")", "X // women|Grey heron|Sea otters", "X // womn"},
		{`TITLE(heron) AND PUBYEAR > 2001 AND PUBYEAR < 2005 AND (LIMIT-TO(DOCTYPE, "ar")) AND NOT INDEX(medline)`, "Heron", ""},
	},
	strategy.WoS: {
		{"TS=(godwit)", "Godwits", ""},
		{"heron OR egret (Topic) and diet (Title) not fish (Abstract)", "Diet of fish // heron", "Heron // diet|Heron diet // fish"},
		{"TS=(heron) and Article or Review Article (Document Types) and English (Languages) and Letter (Exclude – Document Types)", "Heron", "Article"},
		{"TOPIC: (heron) AND TITLE: (diet)", "Diet // heron", "Heron // diet"},
		{"TS=(heron NEAR/2 diet)", "Diet of a heron", "Diet of a grey heron"},
		{"TS=(heron NEAR diet)", "Heron " + strings.Repeat("x ", 15) + "diet", "Heron " + strings.Repeat("x ", 16) + "diet"},
		{`TI=("colo$r" OR wom?n OR *saur OR "dog$")`, "Color|Women|Dinosaur|Dogs", "Womn|Dogma"},
		{"TS=(heron OR egret AND diet)", "Heron|Egret diet", "Egret"},
		{"TS=(heron diet NOT fish OR egret)", "Diets for herons|Egret fish", "Heron diet fish"},
		{`TS=(feeding) AND TS=("nest")`, "Feed in nests", "Feed when nesting"},
		{"TS=\n(\n heron\n NEAR/1\n diet\n)\nAND PY=(2001-2005) AND SO=(MOSS \"AND\" FERN LETTERS)", "Heron diet", "Heron"},
		{"# 3 12 #2 AND #1\nIndexes=SCI Timespan=All years\n# 2 1,200 TS=diet\n# 1 90 TS=heron", "Heron diet", "Diet"},
	},
	strategy.EBSCO: {
		{"TI (heron N2 diet)", "Diet of a heron", "Diet of a grey heron"},
		{"S1 TI heron* 345\nS2 AB diet 567\nS3 S1 AND S2 12", "Heron // diet", "Heron"},
		{"S1 TI heron* Display\nS2 ZU \"diet\" Display\nS3 S1 AND S2 Display", "Heron diet", "Heron"},
		{"AB heron AND SU diet", "Diet // heron", "Heron diet"},
		{"TI (heron W2 diet)", "Heron and its diet", "Diet heron"},
		{"TI (colo#r OR wom?n)", "Color|Colour|Women", "Womn"},
		{"TI heron OR AB egret AND TI diet", "Heron|Diet // egret", "X // egret"},
		{`(MH "Heart Arrest+") OR TI (CT OR MRI)`, "Arrest of the heart|CT", "Heart"},
		{"S3 S1 AND S2 Limiters - English Language\nS2 AB diet* Search modes - Boolean/Phrase\nS1 TI heron", "Heron // diet", "Heron"},
	},
}

func TestWorkedCases(t *testing.T) {
	for dialect, cases := range workedCases {
		for _, c := range cases {
			s := mustRead(t, c.strategy, dialect)
			for papers, want := range map[string]bool{c.finds: true, c.misses: false} {
				for printed := range strings.SplitSeq(papers, "|") {
					d := document(printed)
					found := len(query.NewIndex([]query.Query{s.Query}).Matching(d)) > 0
					if printed != "" && (found != want || (len(s.Losses(d)) == 0) != want) {
						t.Errorf("%q on “%s”: want %t, but it is read as %s", c.strategy, printed, want, query.Explain(s.Query))
					}
				}
			}
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	doubling := "heron.tw.\n"
	for line := 1; line < 30; line++ {
		doubling += fmt.Sprintf("%d or %d\n", line, line)
	}
	for _, c := range [][3]string{
		{"1 heron.tw.\n2 (egret or stork.tw.\n3 1 or 2", "2", "never closed"},
		{"1 heron.tw.\n2 egret) or stork.tw.\n3 1 or 2", "2", "closes nothing"},
		{"heron[tiab]\n\"grey heron[tiab]\n#1 OR #2", "2", "quotation mark"},
		{"1 heron.tw.\n2 1 or 5", "2", "no earlier line 5"},
		{"1 heron.tw.\n2 1 or 2", "2", "no earlier line 2"},
		{"1 heron.tw.\n2 egret.tw.\n3 or/2-1", "3", "not a range"},
		{"1 heron.tw.\n2 egret.tw.\n3 1 or 2\n3 stork.tw.", "3", "second time"},
		{"1 heron.tw.\n2 egret.zz.", "2", "not a field of Ovid"},
		{"1 heron.tw.\n2 egret[tiab] or stork.tw.", "2", "not Ovid's syntax"},
		{"1 heron.tw.\n2 (egret next/2 diet).tw.", "2", "not Ovid's syntax"},
		{"1 heron.tw.\n2 (egret) (diet).tw.", "2", "no operator"},
		{"heron[tiab] OR egret[zz]", "1", "not a field of PubMed"},
		{"heron[tiab] adj3 diet[tiab]", "1", "not PubMed's syntax"},
		{"TS=(heron) AND QQ=(egret)", "1", "not a field of Web of Science"},
		{"TITLE(heron) AND FOO(egret)", "1", "not a field of Scopus"},
		{"TS=(heron AND)", "1", "no word after it"},
		{"TS=(h*)", "1", "at least 2 letters"},
		{"#1 MeSH descriptor Herons explode all trees\n#2 heron next diet*\n#3 #1 or #2", "1", "Cochrane"},
		{"#1 heron[tiab]\n#2 egret[tiab]\n#3 #1 OR #2 since last year", "3", "no operator"},
		{"#1\tBirds\theron\t90\n#2\tdiet[tiab]\t12\n#3\t#1 AND #2\t5", "1", "several cells"},
		{"TS=(heron) in any language", "1", "no operator"},
		{"nitrif* N2 emission", "1", "may be a word"},
		{"heron\negret)", "2", "closes nothing"},
		{"1 heron.tw.\n2 english.lg.\n3 2 and 2", "3", "nothing that can be looked for"},
		{doubling, "14", "written out"},
		{strings.Repeat("heron.tw.\n", 2001), "", "more than 2000 lines"},
	} {
		_, err := strategy.Read(c[0], strategy.Detect(c[0]))
		if mistake, ok := errors.AsType[*strategy.Error](err); !ok || mistake.Line != c[1] || !strings.Contains(mistake.Problem, c[2]) || mistake.Advice == "" {
			t.Errorf("%.80q: got %v, want %q in line %s", c[0], err, c[2], c[1])
		}
	}
}

const review = "1 exp Herons/\n2 egret*.tw.\n3 1 or 2\n4 (diet and winter).ti.\n5 fish.ti.\n6 exp animals/ not humans.sh.\n7 stork.tw.\n8 (3 and 4) not (5 or 6)\n9 limit 8 to yr=\"2001-2005\""

func TestLinesAreMarked(t *testing.T) {
	newMark := map[string]string{"1": "count as their words", "6": "excludes nothing", "7": "does not use this one", "9": "dates are dropped"}
	for _, line := range mustRead(t, review, strategy.Ovid).Lines {
		if notes := strings.Join(line.Notes, " "); (notes == "") != (newMark[line.Name] == "") || !strings.Contains(notes, newMark[line.Name]) {
			t.Errorf("line %s has the notes %q, want %q", line.Name, notes, newMark[line.Name])
		}
	}
}

func TestLossesNameTheirLines(t *testing.T) {
	s := mustRead(t, review, strategy.Ovid)
	for title, want := range map[string]string{
		"Winter diet of herons":           "",
		"Winter diet of storks":           "3 false",
		"Summer diet of storks":           "3 false; 4 false exactly “winter” in the title",
		"Winter diet of egrets is a fish": "5 true",
	} {
		var got []string
		for _, loss := range s.Losses(document(title)) {
			said := fmt.Sprint(loss.Line, " ", loss.Excluded)
			if loss.Part != nil {
				said += " " + query.Explain(loss.Part)
			}
			got = append(got, said)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("“%s” is lost at %q, want %q", title, got, want)
		}
	}
}

func TestTranslationForPubMed(t *testing.T) {
	for input, want := range map[string]string{
		review:                                                           `((((Herons[mh] OR egret*[tiab]) AND (diet[ti] AND winter[ti])) NOT (fish[ti] OR (animals[mh] NOT humans[mh:noexp]))))`,
		`*Heart Arrest/di or clinical trial.pt.`:                         `("Heart Arrest"[majr:noexp] OR "clinical trial"[pt])`,
		`(heron adj3 (diet or prey)).tw.`:                                `("heron diet"[tiab:~4] OR "heron prey"[tiab:~4])`,
		`heron.ti. adj1 diet.ab.`:                                        `"heron diet"[tiab:~2]`,
		`(heron adj3 diet).af. and 2019*.dt,ez.`:                         `heron[all] AND diet[all]`,
		`heron (diet OR NOT fish) NOT author:"Jones A"`:                  `heron[tiab]`,
		`(heron adj3 diet$).ti. not (fish$ adj2 farm).ti. not frog.ab.`:  `(heron[ti] AND diet*[ti])`,
		`randomi#ed.ab. or flu$.ti.`:                                     `(randomi*ed[tiab] OR (flu[ti] OR flus[ti]))`,
		"heron.mp.\nlimit 1 to humans":                                   `(heron[tw] AND humans[mh])`,
		`"Otters/physiology"[Mesh:NoExp] OR sea otter AND 2001:2005[dp]`: `(("Otters/physiology"[mh:noexp] OR (sea otter)))`,
		`TITLE(heron AND NOT fish) AND PUBYEAR > 2001`:                   `(heron[ti] NOT fish[ti])`,
		`(MH "Heart Arrest+")`:                                           `("Heart Arrest"[mh] OR "Heart Arrest"[tiab])`,
		`title:"sea otter" mustel* -mink`:                                `(("sea otter"[ti] AND mustel*[tiab]) NOT mink[tiab])`,
	} {
		s, err := strategy.Read(input, strategy.Detect(input))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := s.ForPubMed(); err != nil || strings.Trim(got.Query, "()") != strings.Trim(want, "()") {
			t.Errorf("%q becomes %s (%v), want %s", input, got.Query, err, want)
		}
	}
	got, _ := mustRead(t, "wom#n.ti.", strategy.Ovid).ForPubMed()
	if !strings.Contains(got.Query, "woman[ti] OR women[ti]") {
		t.Errorf("a wildcard too early for PubMed becomes %s", got.Query)
	}
}

func TestStoredQueriesThatCouldFindNothingGetTheirDialect(t *testing.T) {
	for old, want := range map[string]strategy.Dialect{
		"curlew.ti,ab.": strategy.Ovid, "TS=(godwit OR knot)": strategy.WoS, "TITLE-ABS-KEY(dunlin)": strategy.Scopus,
		"(heron OR egret).tw.": strategy.Ovid, `"sea otter".mp.`: strategy.Ovid, "(egret adj3 diet).ti.": strategy.Ovid,
		"feeding OR curlew.ti,ab.": strategy.Own, "TI mapping": strategy.Own, "sea otter$": strategy.Own,
	} {
		rewritten, got := strategy.FromFirstRelease(old)
		if _, err := strategy.Parse(rewritten, got); got != want || err != nil {
			t.Errorf("%s became %s in the syntax of %s (%v)", old, rewritten, got.Label(), err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, cases := range workedCases {
		for _, c := range cases {
			f.Add(c.strategy)
		}
	}
	f.Fuzz(func(t *testing.T, input string) {
		strategy.FromFirstRelease(input)
		for _, dialect := range append([]strategy.Dialect{strategy.Detect(input)}, strategy.Dialects...) {
			s, err := strategy.Read(input, dialect)
			if err != nil {
				if mistake, ok := errors.AsType[*strategy.Error](err); !ok || mistake.Advice == "" {
					t.Fatalf("%q is refused with %#v", input, err)
				}
				continue
			}
			d := document(input)
			matches := s.Query.Matches(d)
			if indexed := len(query.NewIndex([]query.Query{s.Query}).Matching(d)) > 0; indexed != matches || (len(s.Losses(d)) == 0) != matches {
				t.Errorf("%q in %s matches: %t, but through an index: %t", input, dialect.Label(), matches, indexed)
			}
			if s.Query.Matches(query.Analyse(paper.Record{})) {
				t.Errorf("%q in %s asks for nothing", input, dialect.Label())
			}
			for _, line := range s.Lines {
				if line.Reading() == "" {
					t.Errorf("%q in %s has a line with no reading", input, dialect.Label())
				}
			}
			if translation, err := s.ForPubMed(); err == nil && strings.Count(translation.Query, `"`)%2 != 0 {
				t.Errorf("%q in %s becomes %s", input, dialect.Label(), translation.Query)
			}
		}
	})
}
