package web

import "github.com/labstack/echo/v4"

// keepForBack lets the user's own browser, and no shared cache, keep the page that answers a form.
// A browser does not send a form again for its Back button, so without its copy it shows an error page.
// The copy is stale at once, and so serves nothing but Back and Forward.
func keepForBack(c echo.Context) {
	if posted(c) {
		c.Response().Header().Set("Cache-Control", "private, max-age=0")
	}
}

// forgetForBack takes keepForBack back, for a page that turns out to hold a secret.
func forgetForBack(c echo.Context) { c.Response().Header().Set("Cache-Control", "no-store") }

func keepingForBack(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		keepForBack(c)
		return next(c)
	}
}
