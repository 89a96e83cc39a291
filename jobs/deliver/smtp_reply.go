package deliver

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"

	"citewatch/jobs/proxy"
)

var (
	// serverReply finds the server's own words in go-mail's error, which gives them in no other way.
	serverReply = regexp.MustCompile(`(?s)^[^:]*: (\d{3}) "?(.*?)"?(?:, affected (?:recipient|message).*)?$`)
	// badDestination has the codes that RFC 3463 and Exchange keep for an address that does not exist. 5.1.0 can be about either party.
	badDestination = regexp.MustCompile(`^5\d\d (?:.*\n)*5\.1\.(?:[1236]|10)\b`)
	// Postfix and others put off their checks of the sender until the recipient is named, and some then use a recipient's code.
	aboutSender = regexp.MustCompile(`(?i)\b(?:sender|mail from|from:? (?:address|header)|return.path)\b`)
	aboutHello  = regexp.MustCompile(`(?i)\b(?:helo|ehlo)\b`)
	anyAddress  = regexp.MustCompile(`[^\s<]+@[^\s>]+`)
)

// replyIn returns the status and text with which the server turned a message down, or "".
func replyIn(err error) string {
	if refusal, ok := errors.AsType[*mail.SendError](err); ok {
		if parts := serverReply.FindStringSubmatch(refusal.Error()); parts != nil {
			return parts[1] + " " + strings.ReplaceAll(parts[2], `\n`, "\n")
		}
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return fmt.Sprint(reply.Code, " ", reply.Msg)
	}
	return ""
}

// mentions looks past the addresses in a reply, since one may well be sender@example.org.
func mentions(reply string, words *regexp.Regexp) bool {
	return words.MatchString(anyAddress.ReplaceAllString(reply, ""))
}

// refusesRecipient reports whether the server surely says that the recipient's address is no good.
// Any other refusal may be this installation's own fault, and must not cost anyone their mail.
func refusesRecipient(err error, sender, recipient string) bool {
	refusal, ok := errors.AsType[*mail.SendError](err)
	if !ok || refusal.Reason == mail.ErrSMTPMailFrom {
		return false
	}
	reply := replyIn(err)
	named := anyAddress.FindAllString(reply, -1)
	namesSender := slices.ContainsFunc(named, func(address string) bool { return strings.EqualFold(strings.Trim(address, `.,:;'"()`), sender) })
	blamesSender := mentions(reply, aboutSender) || (namesSender && !strings.EqualFold(sender, recipient))
	return badDestination.MatchString(reply) && !blamesSender && !mentions(reply, aboutHello)
}

// refusesSignIn goes by go-mail's wording, as its errors have no type for this.
func refusesSignIn(err error) bool { return err != nil && strings.Contains(err.Error(), "SMTP AUTH") }

// explain puts what an admin can do about a failure before the failure itself.
func explain(err error) error {
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	_, unknownHost := errors.AsType[*net.DNSError](err)
	dialling, _ := errors.AsType[*net.OpError](err)
	refusal, _ := errors.AsType[*mail.SendError](err)
	_, stoppedAtProxy := errors.AsType[*proxy.Error](err)
	var advice string
	switch {
	case stoppedAtProxy:
		advice = "No OAuth token could be had through the proxy"
	case errors.Is(err, errNoToken):
		advice = "No OAuth token could be had: check the CITEWATCH_SMTP_OAUTH settings, and whether the secret has expired"
	case strings.HasSuffix(err.Error(), "does not support SMTP AUTH"):
		advice = "The mail server offers no sign-in here: if it is a relay that needs none, " +
			"take the user name and password out of CITEWATCH_SMTP_URL, or else try port 587"
	case errors.Is(err, mail.ErrPlainAuthNotSupported), errors.Is(err, mail.ErrNoSupportedAuthDiscovered):
		advice = "The mail server offers no way to sign in with a password that citewatch can use: it may want OAuth"
	case errors.Is(err, errTokenRefused):
		advice = "The mail server does not accept the OAuth token: " +
			"the application needs SMTP.SendAsApp and access to the mailbox, and the mailbox needs SMTP AUTH"
	case badCertificate:
		advice = "The mail server's certificate is not valid for this name, or is not from an authority that this machine trusts"
	case notTLS:
		advice = "This port does not speak TLS from the start: use smtp:// rather than smtps://, or port 465"
	case strings.Contains(replyIn(err), "STARTTLS"):
		advice = "The mail server wants encryption: use smtp:// with the name that is on its certificate"
	case strings.Contains(err.Error(), "STARTTLS"):
		advice = "The mail server does not offer STARTTLS: try port 587, smtps:// on 465, or smtp+plain:// for an internal relay without encryption"
	case unknownHost:
		advice = "The mail server's name is not known: check CITEWATCH_SMTP_URL"
	case dialling != nil && dialling.Op == "dial":
		advice = "Nothing answers at the mail server's address: check the host, the port and the firewall"
	case dialling != nil && dialling.Timeout():
		advice = "The mail server stopped answering; if its port is 465, use smtps://"
	case refusesSignIn(err):
		advice = "The mail server does not accept the user name and password in CITEWATCH_SMTP_URL"
	case mentions(replyIn(err), aboutHello):
		advice = "The mail server does not accept this machine's name: set CITEWATCH_SMTP_EHLO_NAME to its full name"
	case strings.HasPrefix(replyIn(err), "4"):
		advice = "The mail server asks to try again later"
	case refusal != nil && refusal.Reason == mail.ErrSMTPMailFrom, errors.Is(err, errSenderRefused), mentions(replyIn(err), aboutSender):
		advice = "The mail server does not accept the sender: check CITEWATCH_MAIL_FROM, and whether it wants a user name and password"
	case strings.HasPrefix(replyIn(err), "5"):
		advice = "The mail server refuses the message: it may not relay for this machine, or may want SPF or DKIM"
	default:
		return err
	}
	if reply := replyIn(err); reply != "" {
		return fmt.Errorf("%s (%s)", advice, reply)
	}
	return fmt.Errorf("%s (%w)", advice, err)
}
