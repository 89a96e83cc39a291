package main

import (
	"testing"

	"citewatch/testdata/slowtest"
)

func TestTranslate(t *testing.T) {
	t.Parallel()
	i := install(t, "DATABASE_URL=not-a-database")
	file := i.file("strategy.txt", "\ufeff1. exp Herons/\r\n2. (egret adj3 diet).tw. (12)\r\n\r\n3. or/1-2\r\n")
	says(t, i.run("translate", file), "Syntax: Ovid", "count as their words", "“egret” at most 2 words away from", "line 1 or line 2", `(Herons[mh] OR "egret diet"[tiab:~4])`)
	says(t, i.run("translate", "--dialect", "scopus", i.file("plain.txt", "heron OR egret AND diet")), "Syntax: Scopus", "((heron[tiab] OR egret[tiab]) AND diet[tiab])")
	says(t, i.fail("translate", i.file("broken.txt", "1. heron.tw.\n2. (egret or stork.tw.\n3. 1 or 2")), "in line 2, a bracket is never closed")
	says(t, i.fail("translate", "--dialect", "embase", file), "no dialect called “embase”")
}

func TestStrategiesGoInAndComeOutAsTheyWere(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	i := install(t)
	i.run("user", "add", "ida@example.org")
	document := `{"name":"Review","keywords":["heron"],"strategies":[{"text":"1 heron.tw.\n2 egret.tw.\n3 1 or 2","dialect":"ovid","pubmed":true},` +
		`{"text":"heron OR egret AND diet","dialect":"scopus"},{"text":"TI mapping","dialect":"citewatch"}]}` + "\n"
	for range 2 {
		i.run("profile", "import", "--user", "ida@example.org", i.file("profile.json", document))
		if got := i.run("profile", "export", "--user", "ida@example.org"); got != document {
			t.Errorf("the export is %s", got)
		}
	}
	bad := `{"name":"Review","strategies":["TS=(stork)",{"text":"1 heron.tw.\n2 1 or 7"},{"text":"I want to read all that is written on the diet of herons"}]}`
	says(t, i.fail("profile", "import", "--user", "ida@example.org", i.file("bad.json", bad)), "strategies, entry 2", "in line 2", "entry 3", "reads as a sentence", "the rest went in")
}
