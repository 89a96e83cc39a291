package words

import (
	"strings"
	"time"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/text"
)

// Notice says a later fact in one line.
func Notice(n inbox.Notice) Sentence {
	work := titled(n.Title, n.WorkID)
	switch n.Kind {
	case inbox.Cites:
		return Sentence{work, plain(" turns out to cite "), titled(n.Detail, 0)}
	case library.Retracted:
		return Sentence{work, plain(" has been retracted")}
	case library.Concern:
		return Sentence{work, plain(" has received an expression of concern")}
	case library.Corrected:
		return Sentence{work, plain(" has been corrected")}
	}
	if n.Venue != "" && !n.Record().IsPreprint() {
		return Sentence{work, plain(" is now published in " + text.Shorten(n.Venue, venueLength))}
	}
	return Sentence{work, plain(" is now published")}
}

// Trouble says that something is not working, and since when.
func Trouble(t delivery.Trouble) string {
	since := t.Since.UTC().Format("2 January")
	switch t.Kind {
	case delivery.JobSetAside:
		return "Part of the work of finding your papers has been stopped since " + since + ", because it kept crashing. Some may be late until an admin starts it again."
	case delivery.ChannelFails:
		return "Nothing could be posted to your chat channel “" + t.Name + "” since " + since + ": " + t.Error + ". Its papers are kept. You can mend it in the profile's settings."
	case delivery.ZoteroNeedsUser:
		return text.Shorten(t.Error, PassageLength) + " The Zotero page of your settings has more."
	case delivery.UnreadableQuery:
		return "Your query “" + text.Shorten(t.Name, mentionLength) + "” cannot be read, so it finds nothing until you correct it."
	case delivery.UnreadableLabQuery:
		return "Your lab's query “" + text.Shorten(t.Name, mentionLength) + "” cannot be read, so it finds nothing until an editor corrects it."
	default:
		return text.Shorten(t.Name, NameLength) + " has not been readable since " + since + ": " + strings.TrimSuffix(text.Shorten(t.Error, PassageLength), ".") +
			". citewatch keeps trying, and will catch up."
	}
}

// Quiet says that a profile ran and found nothing.
func Quiet(p delivery.QuietProfile, zone *time.Location) string {
	since := p.Since.In(zone).Format("2 January")
	if p.Examined == 0 {
		return "“" + p.Name + "” ran, but no paper has arrived since " + since + "."
	}
	return "“" + p.Name + "” ran on the " + Count(p.Examined, "paper") + " that arrived since " + since + ", and found nothing new."
}
