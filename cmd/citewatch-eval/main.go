// Command citewatch-eval measures citewatch on labelled data, through the product's own code.
// docs/measurements.md explains the tasks and gives their figures. The scripts in baselines/ run other programs on the same data.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type tasks struct {
	Keywords    keywordsTask    `cmd:"" help:"Match stored queries against papers, beside a percolator's answers."`
	Strategies  strategiesTask  `cmd:"" help:"Read published search strategies, and match the papers that they retrieved."`
	Duplicates  duplicatesTask  `cmd:"" help:"Group records into publications and works."`
	Rank        rankTask        `cmd:"" help:"Rank papers for the readers who chose some seeds."`
	Filter      filterTask      `cmd:"" help:"Replay papers in date order to readers who rate what they are sent."`
	Sources     sourcesTask     `cmd:"" help:"Propose sources for papers' titles, beside the categories that they are in."`
	Amount      amountTask      `cmd:"" help:"Count the suggestions that profiles get in eight weeks, beside what they asked for."`
	Speed       speedTask       `cmd:"" help:"Time the product beside its baselines."`
	Novelty     noveltyTask     `cmd:"" help:"Tell new texts from redundant ones in streams."`
	Held        heldTask        `cmd:"" help:"Count the repeats and the wanted papers that a novelty level holds back."`
	PDF         pdfTask         `cmd:"" name:"pdf" help:"Read headers and references from PDFs, and time it beside pdftotext."`
	Parse       parseTask       `cmd:"" help:"Read the fields of printed references."`
	Cluster     clusterTask     `cmd:"" help:"Group the references that cite one work."`
	Link        linkTask        `cmd:"" help:"Find the papers that passages refer to."`
	Excerpts    excerptsTask    `cmd:"" help:"Print what lists and mail quote of each abstract, beside its opening."`
	Discourse   discourseTask   `cmd:"" help:"Tell the sentences that compare or that name a limitation."`
	TrainCues   trainCuesTask   `cmd:"" help:"Rebuild a purpose's weights from labelled sentences, leaving out the test split."`
	TrainParser trainParserTask `cmd:"" help:"Rebuild the reference parser's model from labelled references."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	command := kong.Parse(&tasks{}, kong.Name("citewatch-eval"), kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Description("Measures citewatch on labelled data. Each task makes its own throwaway database."))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}
