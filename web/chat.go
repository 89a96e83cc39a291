package web

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"citewatch/domain/account"
	"citewatch/domain/delivery"
	"citewatch/domain/postgres"
	"citewatch/domain/profile"
	"citewatch/views"
	"citewatch/views/chat"
	"citewatch/views/route"
)

func (s *server) chat(c echo.Context) error { return s.showChat(c, views.Chat{}) }

// showChat fills in all that a form has not.
func (s *server) showChat(c echo.Context, page views.Chat) (err error) {
	if page.Sized, err = s.mySizedProfile(c); err != nil {
		return err
	}
	setPageAddress(c, route.Chat(page.ID))
	if page.Channels, err = delivery.Channels(ctx(c), s.Pool, me(c).ID, page.ID); err != nil {
		return err
	}
	// Replacing a state with its like would have it read aloud again.
	if isHTMX(c) && page.IsAsShown(fieldID[delivery.ChannelID](c, "channel"), field(c, "shown")) {
		return c.NoContent(http.StatusNoContent)
	}
	if page.TimeZones, err = s.timeZones(c); err != nil {
		return err
	}
	if page.Schedule = me(c).Schedule; page.Schedule.Cadence == account.Off {
		page.Schedule.Cadence = account.Daily
	}
	return s.render(c, page.Page())
}

func channelSettingsOf(c echo.Context) delivery.ChannelSettings {
	return delivery.ChannelSettings{Name: field(c, "name"), Address: field(c, "address"), Schedule: scheduleOf(c)}
}

// refuseChannelForm shows a form again with what was typed, but never with an address that is saved.
func (s *server) refuseChannelForm(c echo.Context, form views.ChannelForm, err error) error {
	var ok bool
	if form.Problem, ok = refused(c, err); !ok {
		return err
	}
	if form.ChannelSettings = channelSettingsOf(c); errors.Is(err, delivery.ErrAddressTaken) {
		form.Address = ""
	}
	return s.showChat(c, views.Chat{Refused: form})
}

func (s *server) addChannel(c echo.Context) error {
	to, service := pathID[profile.ID](c), delivery.Service(field(c, "service"))
	id, secret, err := delivery.AddChannel(ctx(c), s.Pool, me(c).ID, to, service, channelSettingsOf(c))
	if err != nil {
		return s.refuseChannelForm(c, views.ChannelForm{Service: service}, err)
	}
	if secret != "" {
		return s.showChat(c, views.Chat{Secret: secret, SecretOf: id})
	}
	return s.done(c, route.Chat(to), "The channel is added. Send a test to see that it works.")
}

// onChannel gives a handler the channel that the form names, which must be one of the profile in the address.
func (s *server) onChannel(handle func(echo.Context, delivery.Channel) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		channel, err := delivery.GetChannel(ctx(c), s.Pool, me(c).ID, fieldID[delivery.ChannelID](c, "channel"))
		if err != nil {
			return err
		}
		if channel.ProfileID != pathID[profile.ID](c) {
			return echo.ErrNotFound
		}
		return handle(c, channel)
	}
}

func (s *server) changeChannel(c echo.Context, channel delivery.Channel) error {
	if err := delivery.ChangeChannel(ctx(c), s.Pool, me(c).ID, channel.ID, channelSettingsOf(c)); err != nil {
		return s.refuseChannelForm(c, views.ChannelForm{ID: channel.ID, Service: channel.Service}, err)
	}
	return s.done(c, route.Chat(channel.ProfileID), "Saved.")
}

func (s *server) testChannel(c echo.Context, channel delivery.Channel) error {
	if err := delivery.TestChannel(ctx(c), s.Pool, me(c).ID, channel.ID, chat.Test); err != nil {
		return err
	}
	return redirect(c, fmt.Sprint(route.Chat(channel.ProfileID), "#channel-", channel.ID))
}

func (s *server) retryChannel(c echo.Context, channel delivery.Channel) error {
	if err := delivery.RetryChannel(ctx(c), s.Pool, me(c).ID, channel.ID); err != nil {
		return err
	}
	return s.done(c, route.Chat(channel.ProfileID), "What is waiting will be tried again.")
}

func (s *server) skipMessage(c echo.Context, channel delivery.Channel) error {
	said := "The message is given up. Its papers are still in the profile's list."
	err := delivery.SkipMessage(ctx(c), s.Pool, me(c).ID, channel.ID, fieldID[int64](c, "message"))
	if errors.Is(err, postgres.ErrNotFound) {
		said = "That message is no longer failing, so nothing was given up."
	} else if err != nil {
		return err
	}
	return s.done(c, route.Chat(channel.ProfileID), said)
}

func (s *server) renewSigningSecret(c echo.Context, channel delivery.Channel) error {
	secret, err := delivery.RenewSigningSecret(ctx(c), s.Pool, me(c).ID, channel.ID)
	if err != nil {
		return err
	}
	return s.showChat(c, views.Chat{Secret: secret, SecretOf: channel.ID})
}

func (s *server) removeChannel(c echo.Context, channel delivery.Channel) error {
	if err := delivery.RemoveChannel(ctx(c), s.Pool, me(c).ID, channel.ID); err != nil {
		return err
	}
	return s.done(c, route.Chat(channel.ProfileID), "The channel is removed, and its address is forgotten.")
}
