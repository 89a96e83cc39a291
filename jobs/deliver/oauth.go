package deliver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/wneessen/go-mail"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"citewatch/jobs/proxy"
)

// OAuth names an application that is registered with Microsoft 365 and may send as a mailbox.
type OAuth struct{ TokenURL, ClientID, ClientSecret string }

const exchangeScope = "https://outlook.office365.com/.default"

var (
	errNoToken      = errors.New("get an OAuth token")
	errTokenRefused = errors.New("sign in with the OAuth token")
)

// UseOAuth has the mailer sign in with tokens, as the user in the server's URL or else as the sender.
// Only the tokens come through a proxy.
func (m *Mailer) UseOAuth(o OAuth, through proxy.Settings) error {
	if m.server == nil || o.TokenURL == "" || o.ClientID == "" || o.ClientSecret == "" {
		return errors.New("OAuth needs all of CITEWATCH_SMTP_URL, CITEWATCH_SMTP_OAUTH_TOKEN_URL, " +
			"CITEWATCH_SMTP_OAUTH_CLIENT_ID and CITEWATCH_SMTP_OAUTH_CLIENT_SECRET")
	}
	if m.server.Scheme == plainRelay {
		return errors.New("CITEWATCH_SMTP_URL: smtp+plain:// is not encrypted, so it cannot be used with OAuth")
	}
	if _, hasPassword := m.server.User.Password(); hasPassword {
		return errors.New("with OAuth, leave the password out of CITEWATCH_SMTP_URL")
	}
	if !isEncrypted(o.TokenURL) {
		return errors.New("CITEWATCH_SMTP_OAUTH_TOKEN_URL should look like https://login.microsoftonline.com/TENANT/oauth2/v2.0/token")
	}
	m.tokens = &tokenCache{transport: through.Transport(), config: clientcredentials.Config{
		TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: []string{exchangeScope}, AuthStyle: oauth2.AuthStyleInParams,
	}}
	m.options = append(m.options, mail.WithSMTPAuth(mail.SMTPAuthXOAUTH2), mail.WithUsername(cmp.Or(m.server.User.Username(), m.from.Address)))
	return nil
}

// isEncrypted also holds for plain HTTP that does not leave the machine.
func isEncrypted(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Hostname() != "" && (u.Scheme == "https" || u.Scheme == "http" && isLoopback(u.Hostname()))
}

// A tokenCache keeps a token until it expires or is refused.
type tokenCache struct {
	config    clientcredentials.Config
	transport http.RoundTripper
	mutex     sync.Mutex
	token     *oauth2.Token
}

func (c *tokenCache) get(ctx context.Context) (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.token.Valid() {
		// A redirect could carry the secret to another host.
		client := &http.Client{Transport: c.transport, Timeout: 30 * time.Second,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		token, err := c.config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
		if err != nil {
			return "", fmt.Errorf("%w: %w", errNoToken, err)
		}
		c.token = token
	}
	return c.token.AccessToken, nil
}

// forget drops the token, since a permission that is granted later shows only in a new one.
func (c *tokenCache) forget() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.token = nil
}
