package views

import (
	"slices"
	"time"

	"citewatch/domain/source"
	"citewatch/views/words"
)

// A state is how something that is crawled stands, in a word and in a sentence.
type state struct{ class, word, detail string } // class is "good", "bad" or empty

func healthState(h source.Health) state {
	switch {
	case h.Failing():
		detail := words.AsSentence(h.Error) + " It has never worked yet."
		if h.LastSuccessAt != nil {
			detail = words.AsSentence(h.Error) + " Last worked " + words.Ago(*h.LastSuccessAt) + "."
		}
		return state{"bad", "Failing", detail + " Next try " + words.Ago(h.NextAt) + "."}
	case h.Untried():
		return state{"", "Starting", "Being read for the first time."}
	}
	return state{"good", "Working", "Checked " + words.Ago(*h.LastSuccessAt) + "."}
}

// lengthOfARun is how long before the end of a run a paper may have come, and still count as brought by that run.
const lengthOfARun = 10 * time.Minute

func sourceState(s source.Source) state {
	st := healthState(s.Health)
	switch {
	case s.Paused:
		return state{"", "Paused", "An admin has paused it. It will catch up when resumed."}
	case s.Failing(), s.Untried():
	case s.Stale:
		return state{"bad", "Stale", st.detail + " It answers, but its last new paper came " + words.Ago(*s.LastNewAt) + ", which is unusual for it."}
	case s.LastNewAt == nil:
		st.detail = "Checked " + words.Ago(*s.LastSuccessAt) + ", nothing new."
	case s.LastSuccessAt.Sub(*s.LastNewAt) > lengthOfARun:
		st.detail = "Checked " + words.Ago(*s.LastSuccessAt) + ", nothing new. Last new paper " + words.Ago(*s.LastNewAt) + "."
	}
	return st
}

func coverageSummary(sources []source.Source) string {
	summary := "Looking in " + words.Count(len(sources), "source")
	if notDelivering := countNotDelivering(sources); notDelivering > 0 {
		return summary + "; " + words.Number(notDelivering) + " not delivering"
	}
	return summary
}

// sourcesAtAGlance follows the number of the sources.
func sourcesAtAGlance(sources []source.Source) string {
	noun := either(len(sources) == 1, "source", "sources")
	switch notDelivering := countNotDelivering(sources); {
	case len(sources) == 0:
		return "sources crawled"
	case notDelivering > 0:
		return noun + ", " + words.Number(notDelivering) + " not delivering"
	case slices.ContainsFunc(sources, func(s source.Source) bool { return s.Untried() }):
		return noun + ", starting up"
	}
	return noun + either(len(sources) == 1, ", working", ", all working")
}

func countNotDelivering(sources []source.Source) (notDelivering int) {
	for _, s := range sources {
		if isNotDelivering(s) {
			notDelivering++
		}
	}
	return notDelivering
}

func isNotDelivering(s source.Source) bool { return sourceState(s).class == "bad" || s.Paused }

// notDeliveringFirst keeps a source that is not delivering from being lost in a long list.
func notDeliveringFirst(sources []source.Source) []source.Source {
	return putFirst(sources, isNotDelivering)
}
