// Command citewatch tells researchers about the new papers that they want.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// version is stamped in by the build.
var version = "development"

type commands struct {
	settings `embed:"" group:"Settings"`
	Version  kong.VersionFlag `help:"Print the version."`

	Serve     serveCommand     `cmd:"" help:"Run the site, the scheduler and the workers."`
	Worker    workerCommand    `cmd:"" help:"Run only the workers."`
	Demo      demoCommand      `cmd:"" help:"Show the whole loop offline on throwaway data, then keep serving."`
	User      userCommands     `cmd:"" help:"Manage accounts."`
	Profile   profileCommands  `cmd:"" help:"Move profiles in and out as JSON."`
	Import    importCommand    `cmd:"" help:"Put files or folders of papers into the public library."`
	Read      readCommand      `cmd:"" help:"Print the records in a file as JSON Lines, without database or network."`
	Translate translateCommand `cmd:"" help:"Print how a search strategy is read, and its form for PubMed, without database or network."`
	Run       runCommand       `cmd:"" help:"Crawl, match and mail now, then exit."`
	Doctor    doctorCommand    `cmd:"" help:"Try each service that is in use and the mail server, and say what is wrong."`
	Alerts    alertsCommand    `cmd:"" help:"Print a user's alerts as JSON Lines."`
	Model     modelCommand     `cmd:"" help:"Fetch the text model if it is not there, and print its folder."`
	Backup    backupCommand    `cmd:"" help:"Write everything to one file."`
	Restore   restoreCommand   `cmd:"" help:"Load a backup."`
	Reindex   reindexCommand   `cmd:"" help:"Rebuild search, citation links and statistics from the stored records."`
}

func main() {
	ctx := untilStopped()
	var cli commands
	command := kong.Parse(&cli, kong.Name("citewatch"), kong.Vars{"version": version}, kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Description("citewatch tells researchers about the new papers that they want: once each, with the reason."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	command.FatalIfErrorf(command.Run(cli.settings))
}

// untilStopped returns a context that ends when the program is told to stop. The signals stay caught
// to the end, so that neither a second Ctrl-C nor a closed pipe can leave Postgres running.
func untilStopped() context.Context {
	stops := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stops = append(stops, syscall.SIGHUP)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), stops...)
	return ctx
}
