package start

import "testing"

func TestAProfileIsNamedByHowItsSentenceStarts(t *testing.T) {
	t.Parallel()
	for sentence, want := range map[string]string{
		"I work on kelp forests, mostly in Norway.": "Kelp forests",
		"mRNA vaccines.": "mRNA vaccines",
		"How the grazing of urchins changes the growth of the kelp": "How the grazing of urchins changes the growth",
		"Finding and counting otters in large aerial photographs":   "Finding and counting otters",
		"How sea otters and urchins shape kelp forest ecosystems":   "How sea otters and urchins shape kelp forest…",
		"": "My research",
	} {
		if got := nameFor(sentence); got != want {
			t.Errorf("%q gives %q", sentence, got)
		}
	}
}
