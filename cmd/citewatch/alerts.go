package main

import (
	"context"

	"citewatch/domain/account"
	"citewatch/domain/inbox"
	"citewatch/domain/library"
)

type alertsCommand struct{ forUser }

type alertLine struct {
	Title   string         `json:"title"`
	DOI     string         `json:"doi,omitempty"`
	ArXiv   string         `json:"arxiv,omitempty"`
	PMID    string         `json:"pmid,omitempty"`
	URL     string         `json:"url,omitempty"`
	Status  inbox.Status   `json:"status"`
	Reasons []inbox.Reason `json:"reasons"`
	Repeats string         `json:"repeats,omitempty"`
}

func (cmd alertsCommand) Run(ctx context.Context, s settings) error {
	return cmd.with(ctx, s, existingInstallation, func(a app, user account.User) error {
		works, _, err := inbox.Works(ctx, a.Pool, user, inbox.Filter{Statuses: []inbox.Status{inbox.Pending, inbox.Sent, inbox.Held}}, library.Page{})
		if err != nil {
			return err
		}
		for alerts, err := range inbox.Batches(ctx, a.Pool, user.ID, works) {
			if err == nil {
				err = printAlerts(alerts)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func printAlerts(alerts []inbox.Alert) error {
	lines := make([]alertLine, len(alerts))
	for i, found := range alerts {
		lines[i] = alertLine{Title: found.Title, DOI: found.DOI, ArXiv: found.ArXiv, PMID: found.PMID, URL: found.Link,
			Status: found.Status, Reasons: found.Reasons}
		if found.Repeats != nil {
			lines[i].Repeats = found.Repeats.Title
		}
	}
	return printLines(lines)
}
