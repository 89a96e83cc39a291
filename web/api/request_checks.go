package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
)

// Huma checks a request against the document. The checks here refuse what it would pass over in silence.

// maxBodyBytes is the limit of a page's form too.
const maxBodyBytes = 512 << 10

// checkParameters refuses a query parameter that is unknown, repeated or blank, as from a script's unset variable.
// A blank cursor is the start of a list.
func checkParameters(c echo.Context, operation *huma.Operation) error {
	parameters, err := url.ParseQuery(c.Request().URL.RawQuery)
	if err != nil {
		return problem(http.StatusBadRequest, "The query string cannot be read: %v. Percent-encode its values.", err)
	}
	var known []string
	for _, parameter := range operation.Parameters {
		if parameter.In == "query" {
			known = append(known, parameter.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		switch values := parameters[name]; {
		case !slices.Contains(known, name):
			return mistakeAt("query."+name, "There is no parameter “%s”. This operation takes %s.", name, cmp.Or(strings.Join(known, ", "), "none"))
		case len(values) > 1:
			return mistakeAt("query."+name, "The parameter “%s” can be given only once.", name)
		case strings.TrimSpace(values[0]) == "" && name != "cursor":
			return mistakeAt("query."+name, "The parameter “%s” is blank. Give it a value, or leave it out.", name)
		case !utf8.ValidString(values[0]):
			return mistakeAt("query."+name, "The parameter “%s” is not UTF-8.", name)
		}
	}
	return nil
}

// checkBody refuses a body that is not wanted, too long or not JSON.
func checkBody(c echo.Context, operation *huma.Operation) error {
	request := c.Request()
	body, err := io.ReadAll(io.LimitReader(request.Body, maxBodyBytes+1))
	mediaType, _, _ := mime.ParseMediaType(request.Header.Get(echo.HeaderContentType)) // one that cannot be read is not JSON
	switch {
	case err != nil:
		return problem(http.StatusBadRequest, "The body broke off.")
	case len(body) == 0:
		return nil
	case operation.RequestBody == nil:
		return problem(http.StatusBadRequest, "This operation takes no body.")
	case len(body) > maxBodyBytes:
		return problem(http.StatusRequestEntityTooLarge, "A body may have up to %d KB.", maxBodyBytes>>10)
	case mediaType != jsonType:
		return problem(http.StatusUnsupportedMediaType, "Send JSON, with the header “Content-Type: %s”.", jsonType)
	case !utf8.Valid(body):
		return problem(http.StatusBadRequest, "The body is not UTF-8.")
	}
	request.Header.Set(echo.HeaderContentType, jsonType)
	request.Body = io.NopCloser(bytes.NewReader(body))
	return checkFields(body)
}

// checkFields refuses a field that is given twice, or as null: the sender may mean to clear it, and it would stay as it is.
// What is not a JSON object is left to Huma.
func checkFields(body []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	if start, _ := decoder.Token(); start != json.Delim('{') || !json.Valid(body) {
		return nil
	}
	seen := map[string]bool{}
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		switch name, _ := key.(string); {
		case err != nil:
			return problem(http.StatusBadRequest, "The body cannot be read: %v.", err)
		case seen[strings.ToLower(name)]:
			return mistakeAt("body."+name, "The field “%s” can be given only once.", name)
		case string(value) == "null":
			return mistakeAt("body."+name, "The field “%s” is null. Give it a value, such as \"\" or [] to clear it, or leave it out.", name)
		default:
			seen[strings.ToLower(name)] = true
		}
	}
	return nil
}
