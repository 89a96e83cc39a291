package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

const pinnedVersion, pinnedMajor = embedded.V17, 17

// download returns the folder of the pinned build's programs, which it fetches if they are not there yet.
func (f programFinder) download(ctx context.Context) (string, error) {
	installation, err := f.provider.Acquire(ctx, embedded.BinaryRequest{Version: pinnedVersion, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", fmt.Errorf("could not download it (%w)", err)
	}
	if err := errors.Join(makeReadable(f.downloads), installation.Release()); err != nil {
		return "", fmt.Errorf("could not make the download readable (%w)", err)
	}
	programs := filepath.Join(installation.Dir, "bin")
	if output, err := exec.CommandContext(ctx, filepath.Join(programs, "postgres"), "--version").CombinedOutput(); err != nil {
		complaint, _, _ := strings.Cut(string(output), "\n")
		return "", fmt.Errorf("the download does not run here; on Linux it needs glibc 2.36 or later (%w: %s)", err, complaint)
	}
	return programs, nil
}

// makeReadable lets every user read and run what the owner can. The download
// is unpacked for its owner alone, but under root another user runs the server.
func makeReadable(dir string) error {
	return filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		owners := info.Mode() & 0o500
		if readable := info.Mode() | owners>>3 | owners>>6; readable != info.Mode() {
			return os.Chmod(path, readable)
		}
		return nil
	})
}
