package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
)

// Receive stores prepared intakes. It decides anew what becomes of each work, by how things stand under the lock.
func Receive(ctx context.Context, tx pgx.Tx, intakes []*Intake) error {
	s, err := readSituation(ctx, tx, intakes)
	if err != nil {
		return err
	}
	var w writes
	for _, in := range intakes {
		for _, d := range s.decide(in) {
			w.addDecision(in, d, s.alerts[alertKey{in.UserID, d.work}])
		}
		if err := addDrops(ctx, tx, in.UserID, in.Dropped); err != nil {
			return err
		}
	}
	return w.run(ctx, tx)
}

var (
	alertColumns  = []string{"user_id", "work_id", "state", "cause", "listed", "repeats_id", "repetition", "new_sentences"}
	reasonColumns = []string{"user_id", "work_id", "profile_id", "interest_id", "kind", "strength", "detail"}
)

// writes are the rows of some intakes.
type writes struct {
	alerts, reasons [][]any
	// replaced are earlier alerts that are born again, and extended those that only gain reasons.
	replaced, extended alertKeys
	cites              []citesNotice
}

type alertKeys struct {
	users []account.UserID
	works []library.WorkID
}

func (k *alertKeys) add(user account.UserID, work library.WorkID) {
	k.users, k.works = append(k.users, user), append(k.works, work)
}

func (w *writes) addDecision(in *Intake, d decision, earlier earlierAlert) {
	for _, place := range d.fresh {
		f := &in.Findings[place]
		var interest *profile.InterestID
		if f.InterestID != 0 {
			interest = &f.InterestID
		}
		w.reasons = append(w.reasons, []any{int64(in.UserID), int64(d.work), int64(f.ProfileID), (*int64)(interest), string(f.Reason.Kind), f.Reason.strength(), in.details[place]})
	}
	for _, title := range d.cites {
		w.cites = append(w.cites, citesNotice{alertKey{in.UserID, d.work}, title})
	}
	if d.state == "" {
		w.extended.add(in.UserID, d.work)
		return
	}
	if earlier.State != "" {
		w.replaced.add(in.UserID, d.work)
	}
	var repeated *library.WorkID
	repeat, repeats := in.repeats[d.work]
	if repeats {
		repeated = &repeat.RepeatsID
	}
	if d.state == StatePending && repeat.Held && !d.hit {
		d.state, d.cause = StateHeld, Repeat
	}
	// What is not listed has an alert too, which only records why.
	listed := earlier.Listed || len(d.fresh) > 0
	w.alerts = append(w.alerts, []any{int64(in.UserID), int64(d.work), string(d.state), string(d.cause), listed,
		(*int64)(repeated), repeat.Repetition, append([]string{}, repeat.NewSentences...)})
}

func (w *writes) run(ctx context.Context, tx pgx.Tx) error {
	if len(w.replaced.users) > 0 {
		if err := postgres.Exec(ctx, tx, `DELETE FROM alerts WHERE (user_id, work_id) IN (SELECT * FROM unnest($1::bigint[], $2::bigint[]))`,
			w.replaced.users, w.replaced.works); err != nil {
			return fmt.Errorf("start alerts again: %w", err)
		}
	}
	if err := postgres.Copy(ctx, tx, "alerts", alertColumns, w.alerts); err != nil {
		return err
	}
	if err := postgres.Copy(ctx, tx, "reasons", reasonColumns, w.reasons); err != nil {
		return err
	}
	if len(w.extended.users) > 0 {
		if err := postgres.Exec(ctx, tx, `SELECT reconcile_alerts($1, $2)`, w.extended.users, w.extended.works); err != nil {
			return fmt.Errorf("bring alerts in line with their reasons: %w", err)
		}
	}
	return addCitesNotices(ctx, tx, w.cites)
}
