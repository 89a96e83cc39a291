package deliver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"citewatch/domain/delivery"
	"citewatch/jobs/crawl/fetch"
)

const (
	webhookIsGone = "the webhook has been deleted, or its address is wrong"
	mayNotPost    = "the webhook may not post there, or its address is out of date"
)

// lastingRefusals are what services say, in the body of a reply, when only the webhook's owner can help.
// A server's own words are never shown, since they may repeat the address.
var lastingRefusals = map[delivery.Service][]struct{ code, meaning string }{
	delivery.Slack: {
		{"channel_is_archived", "the Slack channel has been archived"},
		{"channel_not_found", "the Slack channel has been deleted"},
		{"no_service", webhookIsGone},
		{"no_active_hooks", webhookIsGone},
		{"invalid_token", webhookIsGone},
		{"no_team", webhookIsGone},
		{"team_disabled", "the Slack workspace is no longer active"},
	},
	delivery.Mattermost: {{"web.incoming_webhook.invalid.app_error", webhookIsGone}},
	delivery.Discord:    {{"thread_name or thread_id", "a forum channel needs ?thread_id= and the id of one of its posts at the end of the address"}},
	delivery.Teams:      {{"WorkflowTriggerIsNotEnabled", "the workflow is turned off"}},
}

// failureIn reads a webhook's reply. It returns the zero Failure if the message was accepted.
func failureIn(service delivery.Service, r fetch.Response) delivery.Failure {
	failure := func(meaning string, gone bool) delivery.Failure {
		return delivery.Failure{Cause: fmt.Errorf("%s (HTTP %d)", meaning, r.Status), Gone: gone}
	}
	// A program of the user's own may be away for a while with any status. Only 410 says that it is for good.
	isChat := service != delivery.SignedJSON
	succeeded, redirects := r.Status/100 == 2, r.Status/100 == 3
	isWebPage := strings.HasPrefix(r.Header.Get("Content-Type"), "text/html") && strings.Contains(string(r.Body), "<")
	switch {
	case succeeded && isChat && isWebPage:
		return failure("the address leads to a web page, not to a webhook", true)
	case succeeded:
		return delivery.Failure{}
	case redirects:
		return failure("the address redirects to another, which citewatch does not follow", isChat)
	case r.Status == http.StatusTooManyRequests:
		busy := failure("the service is getting too many messages, and asked citewatch to wait", false)
		busy.Wait = askedWait(r)
		return busy
	case r.Status >= http.StatusInternalServerError:
		down := failure("the service is down or overloaded", false)
		down.Wait = askedWait(r)
		return down
	}
	for _, refusal := range lastingRefusals[service] {
		if strings.Contains(string(r.Body), refusal.code) {
			return failure(refusal.meaning, true)
		}
	}
	switch r.Status {
	case http.StatusGone:
		return failure(webhookIsGone, true)
	case http.StatusNotFound:
		return failure(webhookIsGone, isChat)
	case http.StatusUnauthorized, http.StatusForbidden:
		if !isChat {
			return failure("the receiver refused the message; it may have another secret", false)
		}
		return failure(mayNotPost, true)
	}
	return failure("the service refused the message, or no longer knows the webhook", false)
}

// askedWait is at least a second if a wait was asked for. Discord also gives it in the body, with a fraction.
func askedWait(r fetch.Response) time.Duration {
	const longest = 24 * time.Hour
	var body struct {
		Seconds float64 `json:"retry_after"`
	}
	wait := r.AskedWait()
	if wait == 0 && json.Unmarshal(r.Body, &body) == nil && body.Seconds > 0 {
		wait = time.Duration(min(body.Seconds, longest.Seconds()) * float64(time.Second))
	}
	if wait == 0 {
		return 0
	}
	return max(wait, time.Second)
}
