package modelfetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

var errStalled = errors.New("the download has stalled")

// download copies the reply to a writer, and stops at one byte more than size, which is enough to fail the checksum.
func (h Hub) download(ctx context.Context, address string, size int64, to io.Writer, progress func(done int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stallLimit := cmp.Or(h.stallLimit, defaultStallLimit)
	stall := time.AfterFunc(stallLimit, func() { cancel(errStalled) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", "citewatch")
	response, err := (&http.Client{Transport: h.Transport}).Do(request)
	if err != nil {
		// The error's outer layer only repeats the long address.
		return fmt.Errorf("%s could not be reached: %w", request.URL.Host, cmp.Or(context.Cause(ctx), errors.Unwrap(err), err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	counted := &counter{report: func(done int64) {
		progress(min(done, size))
		stall.Reset(stallLimit)
	}}
	if _, err := io.Copy(io.MultiWriter(to, counted), io.LimitReader(response.Body, size+1)); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// A counter reports how much has been written to it.
type counter struct {
	done   int64
	report func(done int64)
}

func (c *counter) Write(data []byte) (int, error) {
	c.done += int64(len(data))
	c.report(c.done)
	return len(data), nil
}
