package web

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"citewatch/domain/text"
)

// ctx ends when the visitor leaves.
func ctx(c echo.Context) context.Context { return c.Request().Context() }

func posted(c echo.Context) bool { return c.Request().Method == http.MethodPost }

func isHTMX(c echo.Context) bool { return c.Request().Header.Get("HX-Request") != "" }

// field returns a one-line value of the form or the query string.
func field(c echo.Context, name string) string { return text.Tidy(c.FormValue(name)) }

// number returns a value that should be a number, or -1 if it is not.
func number(c echo.Context, name string) int {
	n, err := strconv.Atoi(field(c, name))
	if err != nil {
		return -1
	}
	return n
}

// fieldID returns an id from the form, or 0 if there is none.
func fieldID[ID ~int64](c echo.Context, name string) ID { return ID(max(0, number(c, name))) }

// fieldIDs returns the ids that a form or a query string has under one name.
func fieldIDs[ID ~int64](c echo.Context, name string) []ID {
	form, _ := c.FormParams() // one that cannot be read has no ids
	return parseIDs[ID](form[name])
}

// parseIDs passes over the values that are not ids.
func parseIDs[ID ~int64](values []string) (ids []ID) {
	for _, value := range values {
		if id, err := strconv.ParseInt(value, 10, 64); err == nil && id > 0 {
			ids = append(ids, ID(id))
		}
	}
	return ids
}

// pathID returns the id in the address. One that is not a number becomes an id that nothing has.
func pathID[ID ~int64](c echo.Context) ID {
	id, err := strconv.ParseInt(c.Param("id"), 10, 64)
	if err != nil || id <= 0 {
		return -1
	}
	return ID(id)
}

// localAddress returns address if it is on this site, and otherwise the first page.
func localAddress(address string) string {
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return "/"
	}
	return address
}

// backTo returns the page that a form asks to return to, or else otherwise.
func backTo(c echo.Context, otherwise string) string {
	return localAddress(cmp.Or(field(c, "back"), otherwise))
}

// pathToken returns the token in the address, as text that is safe to look up.
func pathToken(c echo.Context) string { return text.Tidy(c.Param("token")) }
