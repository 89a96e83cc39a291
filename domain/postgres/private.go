package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Private describes a Postgres server that citewatch runs for itself, on a Unix socket only.
type Private struct {
	Dir string // holds the server's folder and lock files
	// Throwaway trades safety in a power cut for speed.
	Throwaway bool
	// Offline forbids downloading Postgres when none is installed.
	Offline bool
	// Downloader, if set, makes the requests for that download.
	Downloader *http.Client
	// Log, if set, is told when the server is back after a failure.
	Log *slog.Logger
	// Lost, if set, is sent the reason when the server has died and will not start again.
	Lost chan<- error

	finder *programFinder // nil for this machine's programs and the real download
}

// A Server is one process's share in a running private server.
type Server struct {
	Private
	programs, socketDir string
	owner               *syscall.Credential // nil unless citewatch runs as root
	share               *os.File            // locked, shared, by every process that uses the server
}

// Exists reports whether a server has been created in p.Dir. It makes no folder.
func (p Private) Exists() (bool, error) {
	major, err := (&Server{Private: p}).storedMajor()
	return major != 0, err
}

// Start joins the server in p.Dir, creating and starting it if need be.
// Any number of processes can share it; the last to call Leave stops it.
func (p Private) Start(ctx context.Context) (*Server, error) {
	s := &Server{Private: p}
	var err error
	if s.Dir, err = filepath.Abs(p.Dir); err != nil {
		return nil, err
	}
	if err := s.prepareFolders(); err != nil {
		return nil, fmt.Errorf("prepare the data folder: %w", err)
	}
	starting, err := s.lockStartAndStop()
	if err != nil {
		return nil, err
	}
	defer starting.Close()

	major, err := s.storedMajor()
	if err != nil {
		return nil, err
	}
	if s.finder == nil {
		s.finder = newProgramFinder(filepath.Join(s.Dir, "programs"), s.Offline, s.Downloader)
	}
	if s.programs, err = s.finder.find(ctx, major); err != nil {
		return nil, err
	}
	if major == 0 {
		if err := s.create(); err != nil {
			return nil, err
		}
	}
	if !s.isRunning() {
		if err := s.launch(); err != nil {
			return nil, err
		}
	}
	s.share, err = s.lockFile("users.lock", syscall.LOCK_SH)
	return s, err
}

// URL returns the address of one of the server's databases.
func (s *Server) URL(database string) string {
	return "postgres://citewatch@/" + database + "?" + url.Values{"host": {s.socketDir}, "port": {"5432"}}.Encode()
}

// Leave gives up this share in the server, and stops it if no other remains.
func (s *Server) Leave() error {
	starting, err := s.lockStartAndStop()
	if err != nil {
		return err
	}
	defer starting.Close()
	defer s.share.Close()
	if lastToLeave := syscall.Flock(int(s.share.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil; lastToLeave && s.isRunning() {
		return s.control("stop", "-D", s.cluster(), "--mode=fast")
	}
	return nil
}

func (s *Server) isRunning() bool { return s.control("status", "-D", s.cluster()) == nil }

func (s *Server) home() string    { return filepath.Join(s.Dir, "postgres") }
func (s *Server) cluster() string { return filepath.Join(s.home(), "data") }
func (s *Server) logFile() string { return filepath.Join(s.home(), "postgres.log") }

// storedMajor returns the version of Postgres that wrote the data, or 0 if there is none yet.
func (s *Server) storedMajor() (int, error) {
	stored, err := os.ReadFile(filepath.Join(s.cluster(), "PG_VERSION"))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(string(stored)))
}

// create builds the cluster under another name, so that an interruption leaves no half of one.
func (s *Server) create() error {
	unfinished := s.cluster() + ".new"
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	options := "--username=citewatch --auth=trust --encoding=UTF8 --locale=C"
	if s.Throwaway {
		options += " --no-sync"
	}
	if err := s.control("initdb", "-D", unfinished, "-o", options); err != nil {
		return err
	}
	return os.Rename(unfinished, s.cluster())
}

func (s *Server) launch() error {
	options := `-p 5432 -c listen_addresses= -c unix_socket_directories="\"$SOCKET_DIR\"" -c max_connections=300` +
		` -c shared_buffers=256MB -c random_page_cost=1.1 -c log_checkpoints=off -c log_min_error_statement=panic`
	// Postgres would keep up to 1 GB of spent write-ahead log for reuse, long after the import that needed it.
	options += " -c wal_recycle=off -c max_wal_size=256MB -c checkpoint_warning=0"
	if s.Throwaway {
		options += " -c fsync=off -c synchronous_commit=off -c full_page_writes=off"
	}
	if err := s.control("start", "-D", s.cluster(), "--timeout=600", "-l", s.logFile(), "-o", options); err != nil {
		return fmt.Errorf("%w (its log is %s)", err, s.logFile())
	}
	return nil
}

// control runs pg_ctl in a session of its own and to its end, so that Ctrl-C
// reaches only citewatch, which then stops the server in good order.
func (s *Server) control(args ...string) error {
	command := exec.CommandContext(context.Background(), filepath.Join(s.programs, "pg_ctl"), args...)
	command.Dir = "/"
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "SOCKET_DIR=" + s.socketDir}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: s.owner}
	output, err := command.CombinedOutput()
	if err == nil {
		return nil
	}
	err = fmt.Errorf("run pg_ctl %s: %w: %s", args[0], err, strings.TrimSpace(string(output)))
	if s.owner != nil && strings.Contains(strings.ToLower(err.Error()), "permission denied") {
		return fmt.Errorf("%w\nPostgres may not run as root, and its user cannot reach %s: "+
			"set CITEWATCH_DATA_DIR to a folder that it can, such as /var/lib/citewatch", err, s.Dir)
	}
	return err
}

// lockStartAndStop keeps other processes from starting or stopping the server until the file is closed.
func (s *Server) lockStartAndStop() (*os.File, error) {
	return s.lockFile("start.lock", syscall.LOCK_EX)
}

func (s *Server) lockFile(name string, how int) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(s.Dir, name), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open the data folder: %w", err)
	}
	if err := syscall.Flock(int(file.Fd()), how); err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", file.Name(), err), file.Close())
	}
	return file, nil
}
