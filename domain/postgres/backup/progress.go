package backup

// A Stage is one part of a restore.
type Stage string

// The stages, in their order. Only a backup of an earlier schema is upgraded.
const (
	Reading   Stage = "Reading the backup"
	Upgrading Stage = "Upgrading it"
	Storing   Stage = "Storing it"
	Finishing Stage = "Finishing"
)

// Progress is told how far a stage is, in bytes of the backup's tables. The total is 0 for a stage that cannot be measured.
type Progress func(stage Stage, done, total int64)

// A meter adds up the work of one stage.
type meter struct {
	progress    Progress
	stage       Stage
	done, total int64
}

func (p Progress) begin(stage Stage, total int64) *meter {
	m := &meter{progress: p, stage: stage, total: total}
	m.add(0)
	return m
}

func (m *meter) add(bytes int64) {
	m.done += bytes
	if m.progress != nil {
		m.progress(m.stage, m.done, m.total)
	}
}

// Write counts the bytes that an io.TeeReader has read.
func (m *meter) Write(p []byte) (int, error) {
	m.add(int64(len(p)))
	return len(p), nil
}
