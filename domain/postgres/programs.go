package postgres

import (
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

const oldestMajor = 15

// installFolders are where Debian, Red Hat, Homebrew and Postgres.app put the programs.
var installFolders = []string{
	"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin",
	"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

var majorVersion = regexp.MustCompile(`\) (\d+)`)

// A programFinder chooses among the installed versions of Postgres, and downloads one if none will do.
type programFinder struct {
	installed []string // paths of pg_ctl, the preferred last
	downloads string   // the folder in which provider keeps them
	provider  embedded.BinaryProvider
}

func newProgramFinder(downloads string, offline bool, client *http.Client) *programFinder {
	f := &programFinder{downloads: downloads, provider: embedded.DownloadProvider{CacheDir: downloads, Offline: offline, Client: client}}
	for _, pattern := range installFolders {
		found, _ := filepath.Glob(filepath.Join(pattern, "pg_ctl")) // the patterns are well formed
		f.installed = append(f.installed, found...)
	}
	if onPath, err := exec.LookPath("pg_ctl"); err == nil {
		f.installed = append(f.installed, onPath)
	}
	return f
}

// find returns a folder with pg_ctl of the given major version, or of any supported one for 0.
func (f programFinder) find(ctx context.Context, major int) (string, error) {
	for _, program := range slices.Backward(f.installed) {
		output, err := exec.CommandContext(ctx, program, "--version").Output()
		if match := majorVersion.FindSubmatch(output); err == nil && match != nil {
			if found, _ := strconv.Atoi(string(match[1])); found == major || major == 0 && found >= oldestMajor {
				return filepath.Dir(program), nil
			}
		}
	}

	if major != 0 && major != pinnedMajor {
		return "", fmt.Errorf("the data folder was written by Postgres %d, which is not installed; nothing was changed. "+
			"Install that version. To move to a newer one, then run citewatch backup, and citewatch restore with a new data folder", major)
	}
	programs, err := f.download(ctx)
	switch {
	case err == nil:
		return programs, nil
	case major != 0:
		return "", fmt.Errorf("the data folder needs Postgres %d, which is not installed, and %w; install that version", major, err)
	}
	return "", fmt.Errorf("found no Postgres %d or later, and %w\nInstall it with: %s", oldestMajor, err, installCommand())
}
