package meaning

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/postgres"
	"citewatch/domain/textmodel"
)

// An Encoder is one process's text model. It notices a model that is put into its folder later. A nil Encoder has none.
type Encoder struct {
	dir string

	opening sync.Mutex
	model   *textmodel.Model
}

// NewEncoder returns an Encoder for a folder, which need not exist.
func NewEncoder(dir string) *Encoder { return &Encoder{dir: dir} }

// Texts returns a vector for each text. It returns none if this process cannot encode, which Status then explains.
func (e *Encoder) Texts(ctx context.Context, db postgres.DB, texts ...string) ([]Vector, error) {
	model, err := e.inUse(ctx, db)
	if err != nil || model == nil {
		return nil, err
	}
	return encode(ctx, db, model, texts)
}

// inUse returns this process's model, or nil if it has none or another process has since made a different model the one in use.
func (e *Encoder) inUse(ctx context.Context, db postgres.DB) (*textmodel.Model, error) {
	if e == nil {
		return nil, nil
	}
	model, err := e.open(ctx, db)
	if err != nil || model == nil {
		return nil, err
	}
	name, err := postgres.Value[string](ctx, db, `SELECT name FROM text_model`)
	if err != nil || name != model.Name() {
		return nil, err
	}
	return model, nil
}

// open loads the model from the folder. The first time that it finds one, it makes that the installation's model. It does so
// only once, so of two processes with different models the later one wins, and they do not undo each other's work.
func (e *Encoder) open(ctx context.Context, db postgres.DB) (*textmodel.Model, error) {
	e.opening.Lock()
	defer e.opening.Unlock()
	if e.model != nil {
		return e.model, nil
	}
	model, err := textmodel.Open(e.dir)
	if errors.Is(err, textmodel.ErrMissing) {
		return nil, nil
	}
	if err != nil {
		return nil, noteProblem(ctx, db, err.Error())
	}
	if works, err := tryOut(ctx, db, model); err != nil || !works {
		return nil, err
	}
	if err := switchModel(ctx, db, model.Name()); err != nil {
		return nil, fmt.Errorf("switch to the text model: %w", err)
	}
	e.model = model
	return model, nil
}

// tryOut has a model encode something, unless it is the one in use and has not failed. A damaged file
// looks like another model, and switching to it would put all stored vectors out of use.
func tryOut(ctx context.Context, db postgres.DB, model *textmodel.Model) (works bool, err error) {
	if proven, err := postgres.Value[bool](ctx, db, `SELECT name = $1 AND problem = '' FROM text_model`, model.Name()); err != nil || proven {
		return proven, err
	}
	vectors, err := encode(ctx, db, model, []string{""})
	return vectors != nil, err
}

// switchModel makes a model the one in use, unless it is already, and queues the papers that another has encoded.
func switchModel(ctx context.Context, db postgres.DB, name string) error {
	return postgres.InTx(ctx, db, func(tx pgx.Tx) error {
		// Whoever stores a vector, or keeps one for a paper that is written again, holds this row FOR KEY SHARE.
		// So they have either committed before the papers are queued here, or see the new name.
		other, err := tx.Exec(ctx, `SELECT FROM text_model WHERE name <> $1 FOR UPDATE`, name)
		if err != nil || other.RowsAffected() == 0 {
			return err
		}
		if err := postgres.Exec(ctx, tx, `UPDATE text_model SET name = $1, ready = false, problem = ''`, name); err != nil {
			return err
		}
		return postgres.Exec(ctx, tx, `
			INSERT INTO unencoded_papers SELECT id, date FROM papers JOIN paper_meanings ON paper_id = id WHERE model <> $1
			FOR KEY SHARE OF papers SKIP LOCKED ON CONFLICT DO NOTHING`, name)
	})
}

// encode returns no vectors and no error if the model fails. A damaged model must not stop the news, so the admin is told instead.
func encode(ctx context.Context, db postgres.DB, model *textmodel.Model, texts []string) ([]Vector, error) {
	encoded, err := model.Encode(ctx, texts)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, noteProblem(ctx, db, err.Error())
	}
	vectors := make([]Vector, len(encoded))
	for i, vector := range encoded {
		vectors[i] = vector
	}
	return vectors, noteProblem(ctx, db, "")
}

func noteProblem(ctx context.Context, db postgres.DB, problem string) error {
	return postgres.Exec(ctx, db, `UPDATE text_model SET problem = $1 WHERE problem <> $1`, problem)
}
