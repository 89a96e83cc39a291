package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/domain/source"
	"citewatch/domain/task"
	"citewatch/jobs/crawl/feed"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// A soak is an installation of two processes, with a feed, a watched feed and a mail server that can all misbehave.
type soak struct {
	*installation
	random    *rand.Rand
	pool      *pgxpool.Pool
	processes [2]*process
	// ended has the processes that were killed.
	ended  []*process
	disk   pgtest.Disk
	site   string
	mail   *jobstest.MailServer
	papers atomic.Int32
	// These hold the misbehaviour that the next request, or the next connection, meets.
	sourceFaults chan func(http.ResponseWriter)
	mailFaults   chan func(client, server net.Conn)
}

var roles = [2][]string{{"serve", "--tick=1s"}, {"worker"}}

// TestSoak adds papers and starts cycles while it breaks things and users click. "make soak" runs it with 1,000 faults.
func TestSoak(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	faults, err := strconv.Atoi(cmp.Or(os.Getenv("CITEWATCH_SOAK_FAULTS"), "11"))
	if err != nil {
		t.Fatal(err)
	}
	readers := []string{"a@example.org", "b@example.org"}
	s := newSoak(t, readers)
	stopClicking := s.startClicking(readers)
	kinds := s.faults()
	for fault := range faults {
		if fault%len(kinds) == 0 {
			s.random.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		}
		s.papers.Add(1)
		s.makeAllDue()
		time.Sleep(time.Duration(s.random.IntN(2000)) * time.Millisecond) // so that the fault meets a cycle at any point
		kinds[fault%len(kinds)]()
	}
	stopClicking()
	for len(s.sourceFaults)+len(s.mailFaults) > 0 {
		s.papers.Add(1)
		_ = s.start("run").wait() // it may well fail
	}
	s.run("run")
	s.must(s.retryAside())
	s.awaitProcesses()
	for _, p := range s.processes {
		p.stop()
	}
	s.run("run")
	s.checkMail(readers, faults)
	for _, p := range append(s.ended, s.processes[:]...) {
		says(t, p.stderr.String(), "!panic", "!deadlock", "!violates")
	}
}

func newSoak(t *testing.T, readers []string) *soak {
	s := &soak{random: rand.New(rand.NewPCG(8, 8)), mail: jobstest.NewMailServer(t),
		sourceFaults: make(chan func(http.ResponseWriter), 1000), mailFaults: make(chan func(_, _ net.Conn), 1000)}
	free := httptest.NewServer(nil)
	free.Close()
	s.site = free.URL
	s.installation = install(t, "CITEWATCH_LISTEN="+free.Listener.Addr().String(), "CITEWATCH_SMTP_URL=smtp://"+s.relay(t), "CITEWATCH_MAIL_FROM=alerts@example.org")
	server := s.startPostgres()
	var err error
	if s.pool, err = postgres.Open(t.Context(), server.URL("postgres")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.pool.Close)
	s.disk = pgtest.NewDisk(t, s.pool)

	internet := jobstest.NewInternet(t)
	internet.Handle("/crawled", s.feedOf("Crawled"))
	internet.Handle("/watched", s.feedOf("Watched"))
	kind := feed.New(nil).Kind()
	if _, err := source.Add(t.Context(), s.pool, kind, internet.URL+"/crawled", kind.Defaults()); err != nil {
		t.Fatal(err)
	}
	for _, email := range readers {
		s.run("user", "add", email)
		s.run("profile", "import", "--user", email, s.file("profile.json", `{"name": "All", "keywords": "crawled", "urls": "`+internet.URL+`/watched"}`))
	}
	s.run("run")
	for at, role := range roles {
		s.processes[at] = s.start(role...)
	}
	return s
}

func (s *soak) startPostgres() *postgres.Server {
	server := must(postgres.Private{Dir: s.dir}.Start(s.t.Context()))(s.t)
	s.t.Cleanup(func() { _ = server.Leave() })
	return server
}

func (s *soak) feedOf(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		select {
		case fault := <-s.sourceFaults:
			fault(w)
		default:
			items := ""
			for number := range s.papers.Load() {
				items += fmt.Sprintf("<item><guid>%s-%d</guid><title>%[1]s-%[2]d</title></item>", name, number)
			}
			_, _ = io.WriteString(w, "<rss><channel>"+items+"</channel></rss>")
		}
	}
}

// relay stands before the mail server, where connections can be stalled and cut.
func (s *soak) relay(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go func() {
				defer client.Close()
				server, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.mail.URL, "smtp://"))
				if err != nil {
					return
				}
				defer server.Close()
				go func() { _, _ = io.Copy(client, server) }()
				select {
				case fault := <-s.mailFaults:
					fault(client, server)
				default:
					_, _ = io.Copy(server, client)
				}
			}()
		}
	}()
	return listener.Addr().String()
}

// stall is how long a server says nothing, or the disk stays full.
const stall = 2 * time.Second

func (s *soak) faults() []func() {
	kill := func(at int) func() {
		return func() {
			_, _ = s.processes[at].command.Process.Kill(), s.processes[at].wait()
			s.ended, s.processes[at] = append(s.ended, s.processes[at]), s.start(roles[at]...)
		}
	}
	return []func(){
		kill(0), kill(1), s.crashPostgres, s.fillDisk, s.fillDiskAsMailIsAccepted,
		func() {
			s.sourceFaults <- func(w http.ResponseWriter) { w.WriteHeader(http.StatusInternalServerError) }
		},
		func() { s.sourceFaults <- func(http.ResponseWriter) { time.Sleep(stall); panic(http.ErrAbortHandler) } },
		func() {
			s.sourceFaults <- func(w http.ResponseWriter) {
				_, _ = io.WriteString(w, "<rss><channel><item><guid>Crawled-0</guid><title>Craw")
			}
		},
		func() { s.mail.RefuseNext(451, smtp.EnhancedCode{4, 3, 0}) },
		func() { s.mailFaults <- func(_, _ net.Conn) { time.Sleep(stall) } },
		func() { s.mailFaults <- func(client, server net.Conn) { _, _ = io.CopyN(server, client, 600) } }, // cut within the message
	}
}

// awaitProcesses comes before a fault at which a process that is still starting would rightly exit.
func (s *soak) awaitProcesses() {
	for _, p := range s.processes {
		p.printed("Ctrl-C")
	}
}

func (s *soak) setDiskFull(full bool) {
	jobstest.Eventually(s.t, "the database answers", func() bool { return s.disk.SetFull(s.t.Context(), full) == nil })
}

func (s *soak) fillDisk() {
	s.awaitProcesses()
	s.setDiskFull(true)
	time.Sleep(stall)
	s.setDiskFull(false)
}

func (s *soak) fillDiskAsMailIsAccepted() {
	s.awaitProcesses()
	accepted, full := make(chan bool, 1), make(chan bool)
	s.mail.OnNext(func() { accepted <- true; <-full })
	jobstest.Eventually(s.t, "a message is accepted", func() bool {
		select {
		case <-accepted:
			return true
		case <-time.After(time.Second):
			s.papers.Add(1)
			s.makeAllDue()
			return false
		}
	})
	s.setDiskFull(true)
	close(full)
	time.Sleep(stall)
	s.setDiskFull(false)
}

func (s *soak) crashPostgres() {
	s.awaitProcesses()
	crashed := s.signalPostgres(syscall.SIGQUIT)
	jobstest.Eventually(s.t, "the processes have started Postgres again", func() bool {
		return s.postgresID() != crashed && s.pool.Ping(s.t.Context()) == nil
	})
}

// retryAside does what an admin would for a job that the soak has killed twice running.
func (s *soak) retryAside() error {
	return postgres.InTx(s.t.Context(), s.pool, func(tx pgx.Tx) error {
		aside, err := task.ListSetAside(s.t.Context(), tx)
		for _, job := range aside {
			err = cmp.Or(err, task.RetrySetAside(s.t.Context(), tx, job.ID))
		}
		return err
	})
}

// makeAllDue stands in for the hours that would pass between cycles.
func (s *soak) makeAllDue() {
	jobstest.Eventually(s.t, "the database answers", func() bool {
		failure := s.retryAside()
		for _, update := range []string{`sources SET next_at = now()`, `polls SET next_at = now()`, `deliveries SET next_at = now()`, `users SET next_digest_at = now()`} {
			failure = cmp.Or(failure, postgres.Exec(s.t.Context(), s.pool, "UPDATE "+update))
		}
		return failure == nil
	})
}
