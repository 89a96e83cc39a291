package delivery

import (
	"net/url"
	"regexp"
	"strings"

	"citewatch/domain/invalid"
)

// A Service is what answers at a channel's address, and so what its messages look like.
type Service string

// The services.
const (
	Slack      Service = "slack"
	Mattermost Service = "mattermost"
	Discord    Service = "discord"
	Teams      Service = "teams"
	SignedJSON Service = "json"
)

// Services are in the order in which they are offered.
var Services = []Service{Slack, Mattermost, Discord, Teams, SignedJSON}

type serviceRules struct {
	label string
	// hosts matches the hosts that the service runs, if it has any. There, webhook matches a webhook's path, and advice says where to get one.
	hosts, webhook *regexp.Regexp
	advice         string
}

var rulesOf = map[Service]serviceRules{
	Slack: {
		label:   "Slack",
		hosts:   regexp.MustCompile(`(^|\.)slack(-gov)?\.com$`),
		webhook: regexp.MustCompile(`^/services/[^/]+/[^/]+/[^/]+$`),
		advice:  "An incoming webhook's address starts with https://hooks.slack.com/services/. One from Workflow Builder will not do.",
	},
	Discord: {
		label:   "Discord",
		hosts:   regexp.MustCompile(`(^|\.)discord(app)?\.com$`),
		webhook: regexp.MustCompile(`^/api(/v\d+)?/webhooks/\d+/[^/]+$`),
		advice:  "A webhook's address starts with https://discord.com/api/webhooks/, and ends with its token.",
	},
	Teams: {
		label:   "Teams",
		hosts:   regexp.MustCompile(`(^|\.)(api\.powerplatform|logic\.azure|office|teams\.microsoft)\.com$`),
		webhook: regexp.MustCompile(`/workflows/.+/triggers/`),
		advice:  "Make one with the Workflows app in Teams. An Office 365 connector's will not do.",
	},
	Mattermost: {label: "Mattermost"},
	SignedJSON: {label: "Signed JSON"},
}

// Label returns the service's name.
func (s Service) Label() string { return rulesOf[s].label }

const maxAddressLength = 2000

// parseAddress refuses what is sure not to work. Any service may be at a host of its user's own, such as a relay.
// Its errors never repeat the address.
func (s Service) parseAddress(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	address, err := url.Parse(typed)
	isWebAddress := err == nil && address.Hostname() != "" && (address.Scheme == "https" || address.Scheme == "http")
	if !isWebAddress || strings.Contains(typed, " ") {
		return "", invalid.Input("Paste the webhook's whole address, which starts with https://.")
	}
	if len(typed) > maxAddressLength {
		return "", invalid.Input("A webhook's address may have at most %d characters.", maxAddressLength)
	}
	address.Host, address.Fragment = strings.ToLower(address.Host), ""
	for _, owner := range Services {
		rules := rulesOf[owner]
		isOwnersHost := rules.hosts != nil && rules.hosts.MatchString(address.Hostname())
		// Microsoft's hosts also run workflows that have nothing to do with Teams, and those can take any JSON.
		isOtherWorkflow := owner == Teams && s == SignedJSON
		if !isOwnersHost || isOtherWorkflow {
			continue
		}
		if owner != s {
			return "", invalid.Input("This is an address of %s, but the channel is for %s.", owner.Label(), s.Label())
		}
		if address.Scheme != "https" || !rules.webhook.MatchString(address.Path) {
			return "", invalid.Input("This is not the address of a %s webhook. %s", s.Label(), rules.advice)
		}
	}
	return address.String(), nil
}
