package email

import (
	"context"
	"slices"

	"citewatch/domain/delivery"
	"citewatch/domain/text"
	"citewatch/views/route"
	"citewatch/views/words"
)

const labChangeTerms = "You are told once of a change that someone else makes to your part in a lab."

// LabChanges renders the message that tells a member what others have changed in their labs.
func LabChanges(ctx context.Context, recipient string, changes []delivery.LabChange, baseURL string) (delivery.Message, error) {
	m := delivery.Message{Recipient: recipient}
	var remarks []remark
	for _, change := range changes {
		subject, r := describeLabChange(change, baseURL)
		m.Subject, remarks = text.Shorten(subject, subjectLength), append(remarks, r)
		m.Text += r.plain("") + "\n"
	}
	if len(changes) > 1 {
		where := changes[0].Lab
		if slices.ContainsFunc(changes, func(c delivery.LabChange) bool { return c.Lab != where }) {
			where = "your labs"
		}
		m.Subject = words.Count(len(changes), "change") + " in " + where
	}
	m.Text += wrap("", labChangeTerms)
	var err error
	m.HTML, err = render(ctx, remarksHTML(m.Subject, remarks, labChangeTerms))
	return m, err
}

func describeLabChange(c delivery.LabChange, baseURL string) (subject string, r remark) {
	lab, profile, interest := "“"+c.Lab+"”", "“"+c.Profile+"”", "“"+text.Shorten(c.Interest, words.NameLength)+"”"
	switch c.Kind {
	case delivery.RemovedFromLab:
		return "You are no longer in " + c.Lab, remark{
			text: "A manager has removed you from the lab " + lab + ". You no longer see its lists, or get papers from its profiles. " +
				"You keep your own profiles, your saved papers and all that was emailed to you.",
		}
	case delivery.BecameManager:
		return "You now manage " + c.Lab, remark{
			text:  "The last manager of the lab " + lab + " has left, so you now invite and remove its members.",
			label: "See your labs", address: baseURL + route.Labs,
		}
	case delivery.ProfileUnshared:
		return profile + " is no longer shared", remark{
			text:  "The owner of " + profile + " has stopped sharing it with the lab " + lab + ", so it brings you no more papers.",
			label: "Make a profile of your own", address: baseURL + "/profiles",
		}
	case delivery.ProfileHandedOver:
		said := "The member who shared " + profile + " has left the lab " + lab + ". The lab keeps a copy, and you now own it."
		if c.Paused {
			said += " It is paused for you, so it emails you nothing until you resume it."
		}
		return "You now own " + profile, remark{text: said, label: "Open the profile", address: baseURL + route.Profile(c.ProfileID)}
	case delivery.InterestRemoved:
		return "An interest was removed from " + profile, remark{
			text:  c.By + " has removed " + interest + " from your profile " + profile + ". You can restore it on the profile's page.",
			label: "Open the profile", address: baseURL + route.Profile(c.ProfileID),
		}
	default:
		return "An interest was changed in " + profile, remark{
			text:  c.By + " has changed " + interest + " in your profile " + profile + ".",
			label: "See its versions", address: baseURL + route.Interest(c.InterestID),
		}
	}
}
