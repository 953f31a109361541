// Package rest reads a running job from Flink's REST API. It sends only GET
// requests, and only to the address that it is given.
package rest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ckptsim/ckptsim/internal/host/version"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	// DefaultTimeout bounds a request, from the connection to the reply's last byte.
	DefaultTimeout = 10 * time.Second
	// MaxReply is the largest reply, unpacked.
	MaxReply = 32 << 20

	maxRedirects = 5
	// maxBreakdowns is the requests that may time out, break off or overflow
	// before the server is asked no more.
	maxBreakdowns = 4
)

// Client asks one cluster. It is a [dump.Source].
type Client struct {
	address Address
	header  http.Header
	http    *http.Client
	// pause is how long Flink gets to fetch its metrics.
	pause time.Duration

	breakdowns atomic.Int32
	gaveUp     atomic.Pointer[error]
}

// NewClient returns a client that sends header with each request.
func NewClient(address Address, header http.Header, timeout time.Duration) *Client {
	c := &Client{address: address, header: header, pause: 500 * time.Millisecond}
	// A Transport of its own takes no proxy from the environment.
	c.http = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4}, Timeout: timeout, CheckRedirect: c.checkRedirect}
	return c
}

// checkRedirect keeps requests, and the token on them, at the address given.
func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	switch base := c.address.base; {
	case next.URL.Scheme != base.Scheme || !strings.EqualFold(next.URL.Host, base.Host):
		return fmt.Errorf("it redirects to another address, %.200s, which is not followed; if that is Flink, import from there, "+
			"and if it is a login page, pass a token or a cookie with --header", public(next.URL))
	case len(via) > maxRedirects:
		return errors.New("it redirects in a loop")
	}
	return nil
}

// Get returns the reply to one of Flink's paths.
func (c *Client) Get(ctx context.Context, path string) ([]byte, error) {
	if err := c.gaveUp.Load(); err != nil {
		return nil, *err
	}
	status, body, err := c.get(ctx, path)
	if err != nil {
		err = fmt.Errorf("GET %s: %w", path, c.explain(err))
		if c.breakdowns.Add(1) == maxBreakdowns {
			c.gaveUp.Store(&err)
		}
		return nil, cmp.Or(ctx.Err(), err)
	}
	if problem := refusal(status, body); problem != "" {
		return nil, fmt.Errorf("GET %s: %s", path, problem)
	}
	return body, nil
}

func (c *Client) get(ctx context.Context, path string) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.address.of(path), nil)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "ckptsim/"+version.Number)
	for name, values := range c.header {
		request.Header[name] = values
	}
	request.Header.Del("Accept-Encoding") // a browser's would turn the Transport's unpacking off
	request.Host = c.header.Get("Host")
	reply, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer reply.Body.Close()
	if reply.ContentLength <= MaxReply {
		body, err = io.ReadAll(io.LimitReader(reply.Body, MaxReply+1))
	}
	if reply.ContentLength > MaxReply || len(body) > MaxReply {
		return 0, nil, fmt.Errorf("the reply is past the limit of %s", units.Size(MaxReply))
	}
	return reply.StatusCode, body, err
}

// explain adds the mend to a failed request's error, and takes the URL out.
func (c *Client) explain(err error) error {
	var timeout interface{ Timeout() bool }
	if errors.As(err, &timeout) && timeout.Timeout() {
		return fmt.Errorf("it timed out after %s; check the address, or raise --timeout", units.Duration(c.http.Timeout))
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("%w; to trust a private authority, add it to the system's, or on Linux name its file in SSL_CERT_FILE", err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the reply is cut off")
	}
	return err
}

// refusal says why a reply is not the one that was asked for, if it is not.
func refusal(status int, body []byte) string {
	answer := strings.TrimSpace(fmt.Sprintf("the server answers %d %s", status, http.StatusText(status)))
	html := bytes.HasPrefix(bytes.TrimSpace(body), []byte("<"))
	if html {
		answer += " with an HTML page"
	}
	var flink struct{ Errors []string }
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return answer + "; pass a valid token with --header 'Authorization: Bearer TOKEN'"
	case status == http.StatusOK && html:
		return answer + ", not JSON; give the address of Flink's web UI, and if this is a login page, pass a token or a cookie with --header"
	case status == http.StatusOK:
		return ""
	case status == http.StatusNotFound:
		return answer + "; give the address of Flink's web UI, with any proxy's path"
	case json.Unmarshal(body, &flink) == nil && len(flink.Errors) > 0:
		return answer + ": " + units.Quote(flink.Errors[0])
	}
	return answer + "; check that the JobManager is up"
}
