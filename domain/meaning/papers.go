package meaning

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/library"
	"citewatch/domain/postgres"
	"citewatch/domain/task"
	"citewatch/domain/textmodel"
)

const (
	// A process claims papersClaimed papers at a time, so that others leave them alone.
	papersClaimed = 16
	// claimTime is far more than encoding those takes. It is how long a process that dies keeps others waiting.
	claimTime = 30 * time.Second
)

var errModelFailed = errors.New("the text model failed")

// Papers gives vectors to those of the papers that lack one, if this process can encode.
// Processes that need the same papers share the work, and each waits until all are done.
func (e *Encoder) Papers(ctx context.Context, db postgres.DB, papers []library.PaperID) error {
	model, err := e.inUse(ctx, db)
	if err != nil || model == nil || len(papers) == 0 {
		return err
	}
	if err := encodePapers(ctx, db, model, papers); !errors.Is(err, errModelFailed) {
		return err
	}
	return nil
}

func encodePapers(ctx context.Context, db postgres.DB, model *textmodel.Model, papers []library.PaperID) error {
	for deadline := (time.Time{}); ; {
		missing, err := postgres.Column[library.PaperID](ctx, db, `
			SELECT paper_id FROM unencoded_papers WHERE paper_id = ANY ($1) AND (SELECT name FROM text_model) = $2`, papers, model.Name())
		if err != nil {
			return fmt.Errorf("find the papers to encode: %w", err)
		}
		if len(missing) == 0 {
			return nil
		}
		for some := range slices.Chunk(missing, papersClaimed) {
			if err := encodeUnclaimed(ctx, db, model, some); err != nil {
				return err
			}
		}
		// Other processes have claimed whatever is left. Wait until their claims have run out, and as long again for a paper that is being rewritten.
		if deadline.IsZero() {
			deadline = time.Now().Add(2 * claimTime)
		} else if err := task.Sleep(ctx, 50*time.Millisecond); err != nil || time.Now().After(deadline) {
			return err
		}
	}
}

type claimedPaper struct {
	ID   library.PaperID
	Text string
}

func encodeUnclaimed(ctx context.Context, db postgres.DB, model *textmodel.Model, papers []library.PaperID) error {
	claimed, err := postgres.All[claimedPaper](ctx, db, `
		WITH claimed AS (
			UPDATE unencoded_papers SET claimed_until = now() + $2::interval WHERE paper_id = ANY (ARRAY (
				SELECT paper_id FROM unencoded_papers WHERE paper_id = ANY ($1) AND claimed_until < now() FOR UPDATE SKIP LOCKED))
			RETURNING paper_id)
		SELECT id, encoded_text(title, abstract) AS text FROM claimed JOIN papers ON id = paper_id`, papers, claimTime)
	if err != nil || len(claimed) == 0 {
		return err
	}
	ids, texts := make([]library.PaperID, len(claimed)), make([]string, len(claimed))
	for i, p := range claimed {
		ids[i], texts[i] = p.ID, p.Text
	}
	vectors, err := encode(ctx, db, model, texts)
	if err != nil {
		return err
	}
	var writes pgx.Batch
	writes.Queue(`SELECT FROM text_model FOR KEY SHARE`) // see switchModel
	// A paper that is being rewritten is passed over, since the library's writers must not wait for this.
	for i, vector := range vectors {
		writes.Queue(`
			WITH same AS (
				SELECT id FROM papers WHERE id = $1 AND encoded_text(title, abstract) = $2 AND (SELECT name FROM text_model) = $3 FOR KEY SHARE SKIP LOCKED
			), done AS (DELETE FROM unencoded_papers WHERE paper_id = (TABLE same))
			INSERT INTO paper_meanings (paper_id, model, text_hash, vector) SELECT id, $3, md5($2)::uuid, $4 FROM same
			ON CONFLICT (paper_id) DO UPDATE SET (model, text_hash, vector) = (excluded.model, excluded.text_hash, excluded.vector)`,
			ids[i], texts[i], model.Name(), []float32(vector))
	}
	writes.Queue(`
		UPDATE unencoded_papers SET claimed_until = DEFAULT WHERE paper_id = ANY (ARRAY (
			SELECT paper_id FROM unencoded_papers WHERE paper_id = ANY ($1) FOR UPDATE SKIP LOCKED))`, ids)
	if err := postgres.InTx(ctx, db, func(tx pgx.Tx) error { return tx.SendBatch(ctx, &writes).Close() }); err != nil {
		return fmt.Errorf("store papers' meanings: %w", err)
	}
	if vectors == nil {
		return errModelFailed
	}
	return nil
}
