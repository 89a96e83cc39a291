package main

import (
	"context"
	"fmt"

	"citewatch/domain/checkup"
	"citewatch/views/words"
)

type doctorCommand struct{}

func (doctorCommand) Run(ctx context.Context, s settings) error {
	return s.withApp(ctx, anyDatabase, func(a app) error {
		tell("Asking each service that is in use, and the mail server…")
		findings, err := a.CheckUp(ctx)
		failures := 0
		for _, finding := range findings {
			fmt.Printf("%-12s  %s: %s\n", finding.Verdict, finding.Subject, finding.Detail)
			if finding.Verdict == checkup.Fails {
				failures++
			}
		}
		if err == nil && failures > 0 {
			return fmt.Errorf("%s failed", words.Count(failures, "check"))
		}
		return err
	})
}
