package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"citewatch/domain/account"
	"citewatch/domain/format"
	"citewatch/domain/profile"
	"citewatch/domain/profile/edit"
	"citewatch/views/words"
)

type profileCommands struct {
	Import profileImportCommand `cmd:"" help:"Add the interests in a JSON file to the user's profile of that name."`
	Export profileExportCommand `cmd:"" help:"Print the user's profiles, one a line."`
}

type profileImportCommand struct {
	forUser
	File *os.File `arg:"" help:"The file, or - for standard input."`
}

func (cmd profileImportCommand) Run(ctx context.Context, s settings) error {
	defer cmd.File.Close()
	const maxBytes = 20 << 20
	data, err := io.ReadAll(io.LimitReader(format.Text(cmd.File), maxBytes+1))
	if err != nil {
		return err
	}
	if len(data) > maxBytes {
		return fmt.Errorf("%s is larger than %d MB", cmd.File.Name(), maxBytes>>20)
	}
	documents, err := profile.ReadDocuments(data)
	if err != nil {
		return fmt.Errorf("%s: %w", cmd.File.Name(), err)
	}
	return cmd.with(ctx, s, anyDatabase, func(a app, user account.User) error {
		refused := 0
		for _, document := range documents {
			accepted, remarks, err := edit.Import(ctx, a.Pool, user.ID, document)
			if err != nil {
				return fmt.Errorf("%s: %w", cmd.File.Name(), err)
			}
			for _, remark := range remarks {
				tell("%s: %s: %s", cmd.File.Name(), remark.Place, remark.Message)
				if remark.Refused {
					refused++
				}
			}
			tell("“%s” has the file's %s.", document.Name, words.Count(accepted, "interest"))
		}
		if refused > 0 {
			return fmt.Errorf("%s could not be added; the rest went in", words.Count(refused, "interest"))
		}
		return nil
	})
}

type profileExportCommand struct{ forUser }

func (cmd profileExportCommand) Run(ctx context.Context, s settings) error {
	return cmd.with(ctx, s, existingInstallation, func(a app, user account.User) error {
		documents, omitted, err := profile.Export(ctx, a.Pool, user.ID)
		if err != nil {
			return err
		}
		for _, work := range omitted {
			tell("“%s” is left out, because it has no identifier or address.", work.Title)
		}
		return printLines(documents)
	})
}

// printLines writes values to standard output as JSON Lines.
func printLines[T any](values []T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}
