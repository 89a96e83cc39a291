package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"

	"citewatch/jobs/jobstest"
)

// asProgram makes the test binary act as citewatch itself, so that tests can start and kill real processes.
const asProgram = "CITEWATCH_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

var says = jobstest.Says

// An installation is the settings that some processes share. It is offline, and has a data folder of its own.
type installation struct {
	t   *testing.T
	dir string
	env []string
}

func install(t *testing.T, settings ...string) *installation {
	t.Helper()
	// Under root, Postgres runs as a user who could not reach a folder of t.TempDir.
	dir, err := os.MkdirTemp("", "citewatch-test-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return &installation{t, dir, append([]string{asProgram + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GORACE=atexit_sleep_ms=0",
		"CITEWATCH_DATA_DIR=" + dir, "CITEWATCH_OFFLINE=true", "CITEWATCH_ALLOW_NETWORKS=127.0.0.1/32", "CITEWATCH_LISTEN=127.0.0.1:0"}, settings...)}
}

func (i *installation) file(name, content string) string {
	i.t.Helper()
	path := filepath.Join(i.dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		i.t.Fatal(err)
	}
	return path
}

// An output can be read while its process is still writing.
type output struct {
	mutex  sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.buffer.String()
}

type process struct {
	t              *testing.T
	command        *exec.Cmd
	stdout, stderr output
	wait           func() error
}

// start runs citewatch in a process group of its own, as a shell would. It is interrupted when the test ends.
func (i *installation) start(args ...string) *process {
	i.t.Helper()
	p := &process{t: i.t, command: exec.CommandContext(i.t.Context(), os.Args[0], args...)}
	p.command.Env, p.command.Stdout, p.command.Stderr = i.env, &p.stdout, &p.stderr
	p.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.command.Cancel = p.interrupt
	if err := p.command.Start(); err != nil {
		i.t.Fatal(err)
	}
	p.wait = sync.OnceValue(p.command.Wait)
	i.t.Cleanup(func() { _ = p.wait() })
	return p
}

// interrupt does what Ctrl-C does.
func (p *process) interrupt() error { return syscall.Kill(-p.command.Process.Pid, syscall.SIGINT) }

func (p *process) stop() {
	p.t.Helper()
	if err := errors.Join(p.interrupt(), p.wait()); err != nil {
		p.t.Errorf("it did not stop cleanly: %v\n%s", err, &p.stderr)
	}
}

// printed waits for the process to print something, and returns it.
func (p *process) printed(pattern string) (found string) {
	p.t.Helper()
	jobstest.Eventually(p.t, "it prints "+pattern, func() bool {
		found = regexp.MustCompile(pattern).FindString(p.stdout.String() + p.stderr.String())
		return found != ""
	})
	return found
}

// run returns the standard output of a command that must succeed.
func (i *installation) run(args ...string) string {
	i.t.Helper()
	p := i.start(args...)
	if err := p.wait(); err != nil {
		i.t.Fatalf("%v: %v\n%s", args, err, &p.stderr)
	}
	return p.stdout.String()
}

// fail returns the standard error of a command that must fail.
func (i *installation) fail(args ...string) string {
	i.t.Helper()
	p := i.start(args...)
	if p.wait() == nil {
		i.t.Errorf("%v succeeded", args)
	}
	return p.stderr.String()
}

func (i *installation) postgresRuns() bool {
	_, err := os.Stat(filepath.Join(i.dir, "postgres", "data", "postmaster.pid"))
	return err == nil
}
