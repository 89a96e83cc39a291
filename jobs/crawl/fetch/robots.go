package fetch

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"
)

const (
	maxRobotsBytes = 512 << 10
	robotsLifetime = 12 * time.Hour
	maxRobotsSites = 1000
)

func (c *Client) checkRobots(ctx context.Context, address *url.URL) error {
	file := url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/robots.txt"}
	rules, cached := c.robots.get(file)
	if !cached {
		var err error
		if rules, err = c.fetchRobots(ctx, &file); err != nil {
			return err
		}
		c.robots.put(file, rules)
	}
	if !rules.allow(address.RequestURI()) {
		return fmt.Errorf("%s: %w", address.Host, ErrRobots)
	}
	return nil
}

// fetchRobots fails while the file is unreachable, since RFC 9309 then allows nothing.
// That is no ErrRobots: the site is down, and has not said no.
func (c *Client) fetchRobots(ctx context.Context, file *url.URL) (robotRules, error) {
	response, err := c.sendAndFollow(ctx, file, exchange{read: func(reply *http.Response) ([]byte, error) {
		return io.ReadAll(io.LimitReader(reply.Body, maxRobotsBytes))
	}})
	switch {
	case err != nil:
		return nil, err
	case response.Err() == nil:
		return parseRobots(string(response.Body)), nil
	case response.Status != http.StatusTooManyRequests && response.Status < http.StatusInternalServerError:
		return nil, nil
	}
	if _, err := refuseBotWall(response, nil); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("reading robots.txt, which must come before any page: %w", response.Err())
}

type robotsCache struct {
	mutex sync.Mutex
	files map[url.URL]cachedRobots
}

type cachedRobots struct {
	rules   robotRules
	expires time.Time
}

func (c *robotsCache) get(file url.URL) (robotRules, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	cached := c.files[file]
	return cached.rules, time.Now().Before(cached.expires)
}

func (c *robotsCache) put(file url.URL, rules robotRules) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Starting afresh bounds the memory, and costs each site one more request.
	if c.files == nil || len(c.files) >= maxRobotsSites {
		c.files = map[url.URL]cachedRobots{}
	}
	c.files[file] = cachedRobots{rules: rules, expires: time.Now().Add(robotsLifetime)}
}
