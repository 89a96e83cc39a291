package email

import (
	"context"
	"fmt"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/lab"
	"citewatch/views/route"
	"citewatch/views/words"
)

// A linkLetter is the wording of a message whose point is one link. action is that link's text.
type linkLetter struct{ subject, lead, action string }

const introduction = "citewatch tells you about the new papers that you want: once each, with the reason."

var accountLetter = linkLetter{
	subject: "Your citewatch account",
	lead:    introduction + " Choose a password to open your account.",
	action:  "Choose a password",
}

var linkLetters = map[account.Purpose]linkLetter{
	account.Invite: accountLetter,
	account.SignUp: accountLetter,
	account.Reset: {
		subject: "Set your citewatch password",
		lead:    "Someone asked to set a new password for your citewatch account.",
		action:  "Set a new password",
	},
	account.Confirm: {
		subject: "Confirm your address for citewatch",
		lead:    "Confirm that this address is yours, and citewatch will send your digests to it.",
		action:  "Confirm this address",
	},
}

// newAddressLetter does not name the account, since a mistyped address is a stranger's.
var newAddressLetter = linkLetter{
	subject: "Confirm your new address for citewatch",
	lead:    "Someone asked to use this address for their citewatch account. If that was you, open the link. You may be asked to sign in with your old address.",
	action:  "Confirm this address",
}

// message renders the letter around an address, with terms as its small print.
func (letter linkLetter) message(ctx context.Context, recipient, address, terms string) (delivery.Message, error) {
	html, err := render(ctx, linkHTML(letter, address, terms))
	text := wrap("", letter.lead) + "\n" + address + "\n\n" + wrap("", terms)
	return delivery.Message{Recipient: recipient, Subject: letter.subject, HTML: html, Text: text}, err
}

func oneTimeTerms(l account.Link) string {
	days := int(l.Purpose.Life().Hours()) / 24
	return fmt.Sprintf("The link works once, for %s. If you did not expect this message, you can ignore it.", words.Count(days, "day"))
}

// Link renders the message that carries a one-time link.
func Link(ctx context.Context, l account.Link, address string) (delivery.Message, error) {
	letter := linkLetters[l.Purpose]
	if l.ChangesAddress() {
		letter = newAddressLetter
	}
	return letter.message(ctx, l.Email, address, oneTimeTerms(l))
}

// AddressChanged renders the message that tells a user's former address that a link has changed it.
func AddressChanged(ctx context.Context, l account.Link, baseURL string) (delivery.Message, error) {
	letter := linkLetter{
		subject: "Your citewatch address has changed",
		lead:    "You now sign in to citewatch with " + l.Email + ", and your digests go there. This address no longer opens the account.",
		action:  "Open citewatch",
	}
	return letter.message(ctx, l.AccountEmail, baseURL, "If you did not make this change, tell the admin of your citewatch at once.")
}

// SignOnInvitation is Link for an invitation where single sign-on is the only way in.
func SignOnInvitation(ctx context.Context, l account.Link, address, provider string) (delivery.Message, error) {
	letter := linkLetter{
		subject: accountLetter.subject,
		lead:    introduction + " Sign in with " + provider + " to open your account.",
		action:  "Open your account",
	}
	return letter.message(ctx, l.Email, address, oneTimeTerms(l))
}

// Test renders the message with which an admin tries the mail settings.
func Test(ctx context.Context, recipient, baseURL string) (delivery.Message, error) {
	letter := linkLetter{subject: "A test from citewatch", lead: "This message got through, so digests can too.", action: "Open citewatch"}
	return letter.message(ctx, recipient, baseURL, "If it landed among spam, set up SPF or DKIM for the sender's domain.")
}

// LabInvitation renders the message that tells a user of an invitation to a lab.
func LabInvitation(ctx context.Context, i lab.Invitation, baseURL string) (delivery.Message, error) {
	letter := linkLetter{
		subject: "An invitation to " + i.Lab + " in citewatch",
		lead:    i.Inviter + " invites you to the lab “" + i.Lab + "”. Its members share profiles and reading lists, and send each other papers.",
		action:  "See the invitation",
	}
	const terms = "If you join, the others see your address and what you choose to share. If you do not want to, you can ignore this message."
	return letter.message(ctx, i.Email, baseURL+route.Labs, terms)
}
