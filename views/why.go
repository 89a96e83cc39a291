package views

import (
	"fmt"

	"citewatch/domain/inbox"
	"citewatch/domain/inbox/why"
	"citewatch/domain/profile"
	"citewatch/domain/relevance"
)

const notBrought = "No source has brought it"

var outcomeHeadings = map[why.Outcome]string{
	why.Sent:            "It was sent",
	why.Sending:         "It is on its way",
	why.Waiting:         "It is waiting for your next digest",
	why.NoMail:          "You get no email",
	why.Held:            "It was held back as a repeat",
	why.Paused:          "Its profile is paused",
	why.BeforeInterest:  "It arrived before your interest",
	why.BeforeFollowing: "It was found before you followed its profile",
	why.SinceRating:     "It fits only since you rated a paper",
	why.WantedNow:       "It fits now, but did not when it came",
	why.RatedDown:       "You said that it is not for you",
	why.BelowThreshold:  "It is not close enough to your profiles",
	why.Unwanted:        "None of your interests fits it",
	why.Matching:        "It is being matched",
	why.History:         "It was there before you asked",
	why.NeverCrawled:    notBrought,
}

// A wording is a heading and the sentence under it.
type wording struct{ heading, sentence string }

var knownWording = map[inbox.Cause]wording{
	inbox.IsSeed:      {"You already have it", "It is one of your seeds, and those are never emailed."},
	inbox.IsImported:  {"You already have it", "It is among your imports, and those are never emailed."},
	inbox.IsDismissed: {"You dismissed it", "A paper that you have dismissed is not emailed. You can take that back above."},
	inbox.IsRead:      {"You marked it as read", "A paper that you have read is not emailed. You can take that back above."},
	inbox.IsSaved:     {"You saved it", "A paper that you have saved is not emailed. You can take that back above."},
	inbox.IsRated:     {"You rated it", "A paper that you have rated is not emailed. You can take that back on its page."},
	inbox.IsKnown:     {"You said that you knew it", "A paper that you knew is not emailed. To take that back, say that it was new to you."},
}

// skippedWording has sentences that follow "On <date>".
var skippedWording = map[inbox.Cause]wording{
	inbox.IsSeed:        {"It was one of your seeds", "it was not emailed, because it was one of your seeds then."},
	inbox.IsImported:    {"It was among your imports", "it was not emailed, because it was among your imports then."},
	inbox.IsDismissed:   {"You had dismissed it", "it was not emailed, because you had dismissed it."},
	inbox.IsRead:        {"You had marked it as read", "it was not emailed, because you had marked it as read."},
	inbox.IsKnown:       {"You had said that you knew it", "it was not emailed, because you had said that you knew it."},
	inbox.IsSaved:       {"You had saved it", "it was not emailed, because you had saved it."},
	inbox.IsRated:       {"You had rated it", "it was not emailed, because you had rated it."},
	inbox.WhilePaused:   {"Its profile was paused", "it was listed but not emailed, because its profile was paused then."},
	inbox.OtherLanguage: {"It is in another language", "it was left out, because it was not in one of the languages that you read."},
	inbox.Liked:         {"You had already rated it", "it was not suggested, because you had already pressed “More like this” on it."},
	inbox.Disliked:      {"You had said that it is not for you", "it was not suggested, because you had pressed “Not for me” on it."},
	inbox.OverAmount: {"Its profile's week was full",
		"it was close enough, but its profile had already suggested more that week than you asked for."},
	inbox.Unrecorded: {"It was listed but not emailed",
		"either its profile was paused, or it was one of your seeds or imports. The release that found it did not note which."},
}

var droppedHeadings = map[inbox.DropCause]string{
	inbox.Edited:         "It was dropped when an interest was changed",
	inbox.Removed:        "It was dropped when an interest was removed",
	inbox.ProfileDeleted: "It was dropped with its profile",
}

func (w Why) skipping() wording {
	if isRated := w.Inbox.Cause == inbox.Liked || w.Inbox.Cause == inbox.Disliked; isRated && w.Rating == relevance.Unrated && w.isSharedWithLab() {
		return wording{"It had been rated in the lab", "it was not suggested, because someone in the lab had already rated it."}
	}
	return skippedWording[w.Inbox.Cause]
}

func (w Why) heading() string {
	switch w.Outcome {
	case why.Known:
		return knownWording[w.Inbox.Known].heading
	case why.Skipped:
		return w.skipping().heading
	case why.SinceRating:
		if w.isSharedWithLab() {
			return "It fits only since a paper was rated"
		}
	case why.Dropped:
		if w.Inbox.Dropped.ByLab() {
			return "It was dropped when the lab changed its profile"
		}
		return droppedHeadings[w.Inbox.Dropped.Cause]
	}
	return outcomeHeadings[w.Outcome]
}

var remedyWording = map[why.Remedy]struct{ label, outcome string }{
	why.Send:         {"Treat it as news", "It counts as news for you now."},
	why.Resume:       {"Resume the profile and send it", "The profile is resumed."},
	why.ReadLanguage: {"I read this language too", "The language is added, and the paper counts as news for you now."},
	why.Release:      {"This was new to me: send it", "It is no longer held back, and less like it will be."},
	why.Like:         {"More like this", "It is rated “More like this”."},
	why.MailNow:      {"Send the digest now", "Your digest is being sent."},
}

// RemedyOutcome says what a remedy has done.
func RemedyOutcome(remedy why.Remedy) string { return remedyWording[remedy].outcome }

func hitName(i profile.Interest) string {
	if i.Kind == profile.Citation {
		return "a tracked citation"
	}
	return i.Title()
}

// howClose says in words how a score stands to its threshold.
func howClose(v relevance.Verdict) string {
	const nearly = 0.8
	switch {
	case v.Passes:
		return "is now close enough to be suggested"
	case v.Relevance >= nearly*v.Threshold:
		return "falls just short of being suggested"
	}
	return "is not close enough to be suggested"
}

// margin sets a score beside its threshold.
func margin(v relevance.Verdict) string {
	if v.Passes {
		return fmt.Sprintf("%.3f, which passes", v.Relevance)
	}
	return fmt.Sprintf("%.3f, which is %.3f short of the threshold of %.3f", v.Relevance, v.Threshold-v.Relevance, v.Threshold)
}
