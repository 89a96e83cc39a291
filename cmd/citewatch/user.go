package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/account"
	"citewatch/domain/account/token"
	"citewatch/domain/postgres"
)

type userCommands struct {
	Add   userAddCommand   `cmd:"" help:"Create a confirmed account with a daily digest, and print its set-password link."`
	Link  userLinkCommand  `cmd:"" help:"Print a new set-password link for an account."`
	Token userTokenCommand `cmd:"" help:"Print a new API token for an account."`
}

type userAddCommand struct {
	Email string `arg:"" help:"The account's address."`
	Admin bool   `help:"Make it an admin."`
}

func (cmd userAddCommand) Run(ctx context.Context, s settings) error {
	return s.withApp(ctx, anyDatabase, func(a app) error {
		return pgx.BeginFunc(ctx, a.Pool, func(tx pgx.Tx) error {
			user, err := account.Create(ctx, tx, account.NewUser{Email: cmd.Email, Admin: cmd.Admin, Confirmed: true})
			if err != nil {
				return err
			}
			return a.printLink(ctx, tx, account.Reset, user)
		})
	})
}

type userLinkCommand struct {
	Email string `arg:"" help:"The account's address."`
}

func (cmd userLinkCommand) Run(ctx context.Context, s settings) error {
	return forUser{cmd.Email}.with(ctx, s, existingInstallation, func(a app, user account.User) error {
		return a.printLink(ctx, a.Pool, account.Reset, user)
	})
}

type userTokenCommand struct {
	Email    string `arg:"" help:"The account's address."`
	Name     string `help:"What to call it under Settings. The default is “Command line”, with a number if that is taken."`
	ReadOnly bool   `help:"Let it change nothing."`
}

func (cmd userTokenCommand) Run(ctx context.Context, s settings) error {
	return forUser{cmd.Email}.with(ctx, s, existingInstallation, func(a app, user account.User) error {
		if user.Disabled {
			return fmt.Errorf("the account of %s is disabled, so a token would open nothing", user.Email)
		}
		create, name := token.Create, cmd.Name
		if name == "" {
			create, name = token.CreateNumbered, "Command line"
		}
		secret, err := create(ctx, a.Pool, user.ID, name, cmd.ReadOnly)
		if err == nil {
			fmt.Println(secret)
		}
		return err
	})
}

func (a app) printLink(ctx context.Context, db postgres.DB, purpose account.Purpose, user account.User) error {
	path, err := account.Link{Purpose: purpose, UserID: user.ID, Email: user.Email}.Issue(ctx, db)
	if err == nil {
		fmt.Println(a.BaseURL + path)
	}
	return err
}

// forUser is the flag of the commands that act for one user.
type forUser struct {
	User string `required:"" placeholder:"EMAIL" help:"The user's address."`
}

func (f forUser) with(ctx context.Context, s settings, n need, do func(app, account.User) error) error {
	return s.withApp(ctx, n, func(a app) error {
		user, err := account.ByEmail(ctx, a.Pool, f.User)
		if errors.Is(err, postgres.ErrNotFound) {
			return fmt.Errorf("%s has no account; create it with: citewatch user add %[1]s", f.User)
		}
		if err != nil {
			return err
		}
		return do(a, user)
	})
}
