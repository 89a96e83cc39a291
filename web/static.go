package web

import (
	"embed"
	"fmt"
	"hash/fnv"
	"io/fs"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"
)

//go:embed static
var static embed.FS

const staticRoute = "/static/:version/*"

// serveStatic serves the files under a folder that is named after their content, so that browsers can keep them for good.
func (s *server) serveStatic(e *echo.Echo) error {
	hash := fnv.New32a()
	err := fs.WalkDir(static, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := static.ReadFile(name)
		_, _ = hash.Write(content) // a hash never fails
		return err
	})
	if err != nil {
		return fmt.Errorf("read the static files: %w", err)
	}
	styles, err := stylesheet()
	if err != nil {
		return err
	}
	s.assets = fmt.Sprintf("/static/%x", hash.Sum32())
	e.GET(staticRoute, func(c echo.Context) error {
		c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		if c.Param("*") == "app.css" {
			return c.Blob(http.StatusOK, "text/css; charset=utf-8", styles)
		}
		return echo.StaticFileHandler(path.Join("static", path.Clean("/"+c.Param("*"))), static)(c)
	})
	return nil
}

// stylesheet joins the styles, so that a page needs one request for them. Those in css/base come first,
// so that the others can override them. Within a folder they go by their names.
func stylesheet() (joined []byte, err error) {
	for _, pattern := range []string{"static/css/base/*.css", "static/css/*.css"} {
		names, err := fs.Glob(static, pattern)
		if err != nil {
			return nil, fmt.Errorf("list the styles: %w", err)
		}
		for _, name := range names {
			content, err := static.ReadFile(name)
			if err != nil {
				return nil, fmt.Errorf("read the styles: %w", err)
			}
			joined = append(joined, content...)
		}
	}
	return joined, nil
}
