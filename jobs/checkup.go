package jobs

import (
	"context"
	"net/netip"
	"net/url"

	"citewatch/domain/account"
	"citewatch/domain/checkup"
	"citewatch/domain/meaning"
	"citewatch/views/words"
)

// CheckUp tries each service that is in use and the mail server, looks for work that is stuck, and says what is wrong.
// It stores no paper and sends no message.
func (w Workers) CheckUp(ctx context.Context) ([]checkup.Finding, error) {
	findings, err := w.Crawler.CheckUp(ctx)
	if err != nil {
		return nil, err
	}
	settings, err := account.LoadSettings(ctx, w.Pool)
	if err != nil {
		return nil, err
	}
	model, err := w.Encoder.Status(ctx, w.Pool)
	if err != nil {
		return nil, err
	}
	stuck, err := stuckWork(ctx, w.Pool)
	if err != nil {
		return nil, err
	}
	findings = append(findings, stuck...)
	findings = append(findings, modelFinding(model), w.Mailer.CheckUp(ctx, settings.Contact))
	if w.SignOn != nil {
		findings = append(findings, w.SignOn.CheckUp(ctx))
	}
	if w.Mailer.Folder() == "" && isLocal(w.BaseURL) {
		findings = append(findings, checkup.Finding{Subject: "Links in email", Verdict: checkup.NeedsALook,
			Detail: "They lead to " + w.BaseURL + ", which opens only on this machine. If people read their mail elsewhere, set CITEWATCH_BASE_URL."})
	}
	return findings, ctx.Err()
}

func modelFinding(status meaning.Status) checkup.Finding {
	word, detail := words.ModelState(status)
	finding := checkup.Finding{Subject: "Text model", Verdict: checkup.NeedsALook, Detail: word + ". " + detail + " See Admin → Text model."}
	switch status.State() {
	case meaning.InUse, meaning.Encoding:
		finding.Verdict, finding.Detail = checkup.Works, detail
	case meaning.Damaged:
		finding.Verdict = checkup.Fails
	}
	return finding
}

func isLocal(address string) bool {
	site, err := url.Parse(address)
	if err != nil {
		return false
	}
	host, _ := netip.ParseAddr(site.Hostname())
	return host.IsLoopback() || host.IsUnspecified() || site.Hostname() == "localhost"
}

func (w Workers) storeCheckup(ctx context.Context) error {
	findings, err := w.CheckUp(ctx)
	if err != nil {
		return err
	}
	return checkup.Finish(ctx, w.Pool, findings)
}
