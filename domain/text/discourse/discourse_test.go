package discourse_test

import (
	"slices"
	"testing"

	"citewatch/domain/text"
	"citewatch/domain/text/discourse"
)

// All sentences here are invented.

func TestRead(t *testing.T) {
	for _, c := range []struct {
		purpose       discourse.Purpose
		sentence, cue string
	}{
		{discourse.Limitations, "However, the tags fail to transmit under water.", "fail to"},
		{discourse.Limitations, "Second, our sample size was small.", "sample size"},
		{discourse.Limitations, "Otters eat urchins in the morning.", ""},
		{discourse.Comparisons, "Unlike collars, our tags stay on.", "Unlike"},
		{discourse.Comparisons, "Our tags outperform collars.", "outperform"},
		{discourse.Comparisons, "We used the tags of an earlier survey.", ""},
		{discourse.Advantages, "Tags last longer, at the cost of weight.", "at the cost of"},
		{discourse.Advantages, "Tags were fitted in May.", ""},
		{discourse.Advantages, "We took advantage of the tide.", ""},
	} {
		reading := c.purpose.Read(text.Tokens(c.sentence))
		cued := slices.ContainsFunc(reading.Cues, func(cue discourse.Cue) bool { return c.sentence[cue.Start:cue.End] == c.cue })
		if want := c.cue != ""; reading.Serves() != want || cued != want {
			t.Errorf("%s in %q: got %+v", c.purpose, c.sentence, reading)
		}
	}
}

func TestTrainingLearnsNewWordsAndKeepsTheCues(t *testing.T) {
	examples := slices.Repeat([]discourse.Example{{Text: "The tags went wonky.", Serves: true}, {Text: "The tags went north."}}, 30)
	model := discourse.Train(discourse.Limitations, examples)
	for sentence, want := range map[string]bool{"The collars went wonky.": true, "The collars went north.": false, "Collars suffer from rust.": true} {
		if got := model.Read(text.Tokens(sentence)); got.Serves() != want {
			t.Errorf("%s: got %.2f", sentence, got.Likelihood)
		}
	}
	if discourse.Untrained(discourse.Limitations).Read(text.Tokens("The collars went wonky.")).Serves() {
		t.Error("training changed the priors")
	}
}
