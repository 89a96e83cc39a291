package words

import (
	"cmp"
	"strings"
	"time"

	"citewatch/domain/delivery"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
	"citewatch/domain/text"
	"citewatch/views/route"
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
	cause := strings.TrimSuffix(text.Shorten(t.Error, PassageLength), ".")
	switch t.Kind {
	case delivery.PageNeverRead:
		return text.Shorten(t.Name, NameLength) + " has never been readable: " + cause + ". citewatch has tried since " + since + ", so the address may be wrong."
	case delivery.PageFails:
		return text.Shorten(t.Name, NameLength) + " has not been readable since " + since + ": " + cause + ". citewatch keeps trying, but the page may have moved."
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
		return text.Shorten(t.Name, NameLength) + " has not been readable since " + since + ": " + cause + ". citewatch keeps trying, and will catch up."
	}
}

// TroubleLink returns the page on which a user can act on a trouble, and the words that lead there. Both are empty if there is none.
func TroubleLink(t delivery.Trouble) (label, path string) {
	switch t.Kind {
	case delivery.UnreadableQuery:
		return "Correct it", route.Interest(t.Interest)
	case delivery.PageFails, delivery.PageNeverRead:
		if t.Interest != 0 {
			return "Correct or remove it", route.Interest(t.Interest)
		}
		return "See the lab's profile", route.Profile(t.Profile)
	case delivery.UnreadableLabQuery:
		return "See the profile", route.Profile(t.Profile)
	case delivery.ChannelFails:
		return "See the channel", route.Chat(t.Profile)
	case delivery.ZoteroFails, delivery.ZoteroNeedsUser:
		return "Go there", route.Zotero
	}
	return "", ""
}

// Quiet says how a profile ran that has no paper in a digest.
func Quiet(p delivery.QuietProfile, zone *time.Location) string {
	name, since := "“"+p.Name+"”", p.Since.In(zone).Format("2 January")
	if p.Unfinished {
		return name + " had not finished checking the papers that arrived since " + since + ". Your next digest reports on them."
	}
	var finds []string
	if p.Had > 0 {
		finds = append(finds, Count(p.Had, "paper")+" that you already have or have dealt with")
	}
	if p.Held > 0 {
		finds = append(finds, Count(p.Held, "repeat")+" that it held back")
	}
	if p.Skipped > 0 {
		finds = append(finds, Count(p.Skipped, "paper")+" that your languages or a pause kept out of email")
	}
	switch found := strings.Join(finds, ", and "); {
	case p.Examined > 0:
		return name + " ran on the " + Count(p.Examined, "paper") + " that arrived since " + since + ", and found " + cmp.Or(found, "nothing new") + "."
	case p.FoundSome():
		return name + " has found " + found + " since " + since + "."
	}
	return name + " ran, but no paper has arrived since " + since + "."
}
