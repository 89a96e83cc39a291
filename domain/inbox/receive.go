package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/library"
	"citewatch/domain/postgres"
)

// Receive stores prepared intakes. It decides again what becomes of each work, since things may have changed before the lock was taken.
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

// writes collects the rows that some intakes add, so that each table is written once.
type writes struct {
	alerts, reasons [][]any
	// replaced are earlier alerts that are born again, and extended those that only gain reasons.
	replaced, extended alertKeys
	cites              []citesNotice
}

// alertKeys names some alerts, as the two arrays that SQL unnests.
type alertKeys struct {
	users []account.UserID
	works []library.WorkID
}

func (k *alertKeys) add(user account.UserID, work library.WorkID) {
	k.users, k.works = append(k.users, user), append(k.works, work)
}

func (w *writes) addDecision(in *Intake, d decision, earlier earlierAlert) {
	for _, index := range d.newFindings {
		w.addReason(in, index)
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
	w.addAlert(in, d, earlier)
}

// addReason adds a row in the order of reasonColumns.
func (w *writes) addReason(in *Intake, index int) {
	f := &in.Findings[index]
	var interest *int64
	if f.InterestID != 0 {
		interest = (*int64)(&f.InterestID)
	}
	w.reasons = append(w.reasons, []any{int64(in.UserID), int64(f.WorkID), int64(f.ProfileID), interest,
		string(f.Reason.Kind), f.Reason.strength(), in.details[index]})
}

// addAlert adds a row in the order of alertColumns. A work without a reason gets an alert too, unlisted, to record why it was not sent.
func (w *writes) addAlert(in *Intake, d decision, earlier earlierAlert) {
	var repeated *int64
	repeat, isRepeat := in.repeats[d.work]
	if isRepeat {
		repeated = (*int64)(&repeat.RepeatsID)
	}
	if d.state == StatePending && repeat.Held && !d.hit {
		d.state, d.cause = StateHeld, Repeat
	}
	listed := earlier.Listed || len(d.newFindings) > 0
	w.alerts = append(w.alerts, []any{int64(in.UserID), int64(d.work), string(d.state), string(d.cause), listed,
		repeated, repeat.Repetition, append([]string{}, repeat.NewSentences...)})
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
	if err := w.extended.reconcile(ctx, tx); err != nil {
		return err
	}
	return addCitesNotices(ctx, tx, w.cites)
}
