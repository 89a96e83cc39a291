package novelty_test

import (
	"math"
	"slices"
	"testing"

	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/novelty"
	"citewatch/domain/profile"
	"citewatch/jobs/jobstest"
)

func TestARewordingIsHeldBackInALibraryOfTwenty(t *testing.T) {
	c := newClinic(t)
	c.News(record("reworded", reworded))
	c.Run()
	c.expect("reworded", inbox.Held, "trial")
	c.Mail.None()

	c.judge("reworded", false)
	c.Run()
	jobstest.Says(t, c.Mail.Next().Prose(), "reworded", "Largely repeats “trial”")
}

func TestLevels(t *testing.T) {
	c := newClinic(t)
	c.History(record("reworded", reworded), record("followup", followUp), record("unrelated", unrelated))
	for level, held := range map[novelty.Level][]string{novelty.Off: nil, novelty.RepeatsOnly: {"reworded"}, novelty.Strict: {"reworded", "followup"}} {
		reader := c.withReader(string(level)+"@example.org", "trial")
		c.Must(novelty.SetLevel(t.Context(), c.Pool, reader.user.ID, level))
		for _, name := range []string{"reworded", "followup", "unrelated"} {
			if reader.find(reader.suggestion(name)); slices.Contains(held, name) {
				reader.expect(name, inbox.Held, "trial")
			} else {
				reader.expect(name, inbox.Pending, "")
			}
		}
	}
	if novelty.SetLevel(t.Context(), c.Pool, c.user.ID, "severe") == nil {
		t.Error("an unknown level was accepted")
	}
}

func TestAHitIsMarkedAndSentWithItsNewSentences(t *testing.T) {
	c := newClinic(t)
	c.History(record("longer", trial+" "+addition), record("reworded", reworded))
	c.find(c.hit("longer"))
	if got := c.expect("longer", inbox.Pending, "trial").NewSentences; !slices.Equal(got, []string{addition}) {
		t.Errorf("the new sentences are %q", got)
	}
	c.find(c.suggestion("reworded"))
	c.expect("reworded", inbox.Held, "trial")
	c.find(c.hit("reworded"))
	c.expect("reworded", inbox.Pending, "trial")
	c.Run()
	jobstest.Says(t, c.Mail.Next().Prose(), "2 new papers", "but this is new:", addition)
}

func TestOneDigestsPapersAreCheckedAgainstEachOther(t *testing.T) {
	c := newClinic(t)
	c.History(record("reworded", reworded), record("replication", replication))
	first := c.withReader("first@example.org", "invented.1")
	first.find(first.suggestion("trial"), first.suggestion("reworded"), first.suggestion("replication"))
	first.expect("trial", inbox.Pending, "")
	first.expect("reworded", inbox.Held, "trial")
	first.expect("replication", inbox.Held, "trial")

	// Of two alike, the hit is the one that is sent.
	second := c.withReader("second@example.org", "invented.1")
	second.find(second.suggestion("trial"), second.hit("reworded"))
	second.expect("reworded", inbox.Pending, "")
	second.expect("trial", inbox.Held, "reworded")
}

func TestAProfileCanCountNewDetailsAsNews(t *testing.T) {
	c := newClinic(t)
	c.History(record("reworded", reworded), record("replication", replication))
	c.Must(profile.SetDetailsAreNews(t.Context(), c.Pool, c.user.ID, c.profile, true))
	c.find(c.suggestion("reworded"), c.suggestion("replication"))
	c.expect("reworded", inbox.Held, "trial")
	got := c.expect("replication", inbox.Pending, "trial").NewSentences
	if len(got) != 2 {
		t.Fatalf("the new sentences are %q", got)
	}
	jobstest.Says(t, got[0]+got[1], "Aldermoor", "4.5%")
}

func TestTooLittleTextIsNeverARepeat(t *testing.T) {
	c := newClinic(t)
	const apology = "No abstract is available for this article."
	c.History(record("editorial", apology), record("obituary", apology), record("bare", ""))
	c.find(c.suggestion("editorial"), c.suggestion("obituary"), c.suggestion("bare"))
	c.expect("obituary", inbox.Pending, "")
	c.expect("bare", inbox.Pending, "")
	if point := c.judge("bare", true); point.Shift != 0 {
		t.Errorf("a paper without an abstract moved the point by %v", point.Shift)
	}
}

func TestAPrivateAbstractCountsOnlyForItsOwner(t *testing.T) {
	c := newClinic(t)
	c.History(record("bare", ""), record("unrelated", unrelated))
	owner, other := c.withReader("owner@example.org", "bare"), c.withReader("other@example.org", "bare")
	_, err := library.Store(t.Context(), c.Pool, library.Batch{Origin: "upload", Owner: owner.user.ID, Items: []library.Item{{Record: record("bare", unrelated)}}}, nil)
	c.Must(err)
	c.findFor(owner.intake(owner.suggestion("unrelated")), other.intake(other.suggestion("unrelated")))
	owner.expect("unrelated", inbox.Held, "bare")
	other.expect("unrelated", inbox.Pending, "")
}

func TestVerdictsMoveOneUsersPoint(t *testing.T) {
	c := newClinic(t)
	c.History(record("reworded", reworded), record("followup", followUp), record("retold", reworded+" Sleep improved."))
	c.find(c.suggestion("reworded"))
	lowered := c.judge("reworded", false)
	if again := c.judge("reworded", false); lowered.Shift >= 0 || again != lowered {
		t.Errorf("a repeat that was new moved the point to %v, and again to %v", lowered, again)
	}
	if reversed := c.judge("reworded", true); reversed.Shift != 0 {
		t.Errorf("a reversed verdict left the point at %v", reversed)
	}
	if raised := c.judge("followup", true); raised.Shift <= 0 {
		t.Errorf("a known paper that was not held moved the point to %v", raised)
	}

	// The point decides: this reader is sent what the next one is spared.
	lenient, other := c.withReader("lenient@example.org", "trial"), c.withReader("other@example.org", "trial")
	lenient.judge("reworded", false)
	c.findFor(lenient.intake(lenient.suggestion("retold")), other.intake(other.suggestion("retold")))
	lenient.expect("retold", inbox.Pending, "")
	other.expect("retold", inbox.Held, "trial")
}

func TestWhatAUserKnewJoinsTheirHistoryAndSurvivesAMerge(t *testing.T) {
	c := newClinic(t)
	c.History(record("copy", unrelated), record("unrelated", unrelated), record("again", unrelated+" Coffee helped."))
	c.judge("unrelated", true)
	c.Exec(`SELECT merge_works($1, $2)`, c.work("unrelated"), c.work("copy"))
	c.find(c.suggestion("again"))
	c.expect("again", inbox.Held, "copy")
}

func TestImportsAreHistory(t *testing.T) {
	c := newClinic(t)
	c.History(record("unrelated", unrelated), record("again", unrelated+" Coffee helped."))
	c.Exec(`INSERT INTO marks (user_id, work_id, imported) VALUES ($1, $2, true)`, c.user.ID, c.work("unrelated"))
	c.find(c.suggestion("again"))
	c.expect("again", inbox.Held, "unrelated")
}

func TestTheMeasuresFollowTheirFormulas(t *testing.T) {
	c := newClinic(t)
	c.History(record("a", "Quokkas juggle. Yaks yodel."), record("b", "Quokkas knit."), record("c", "Quokkas juggle spoons. Newts waltz."))
	rarity := func(papers float64) float64 { return math.Log(1 + c.number(`papers::float8 FROM library_size`)/papers) }
	common, rare := math.Pow(rarity(3), 2), math.Pow(rarity(2), 2)
	distance := (3*(1-math.Sqrt((common+rare)/(common+2*rare))) + 2*1) / 5
	newWords := (1.0/3 + 1.0/2 + 3*1) / 5
	a, b, last := c.work("a"), c.work("b"), c.work("c")
	for call, want := range map[string]float64{
		`novelty(%[3]d, '{%[1]d, %[2]d}')`: math.Sqrt(distance * newWords),
		`repetition(%[3]d, %[1]d)`:         (common + rare) / math.Sqrt((common+4*rare)*(common+3*rare)),
		`novelty(%[3]d, '{}')`:             1,
		`novelty(%[3]d, '{%[3]d}')`:        0,
	} {
		if got := c.number(call, a, b, last); math.Abs(got-want) > 1e-6 {
			t.Errorf("%s is %v, want %v", call, got, want)
		}
	}
}
