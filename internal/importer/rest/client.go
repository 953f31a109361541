// Package rest reads a job from the REST API of a cluster or a history server. It sends only GET
// requests, and only to the address that it is given.
package rest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ckptsim/ckptsim/internal/host/version"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	// DefaultTimeout bounds a request, from the connection to the reply's last byte.
	DefaultTimeout = 10 * time.Second
	// MaxReply is the largest reply, unpacked.
	MaxReply = 32 << 20

	maxRedirects = 5
	// tries is how often a request is sent, if its failure may pass.
	tries = 3
	// maxFailures is how many requests in a row may fail before the server is asked no more.
	maxFailures = 6
)

// Client asks one cluster. It is a [dump.Source].
type Client struct {
	address Address
	header  http.Header
	http    *http.Client
	// pause is how long Flink gets to fetch its metrics, or to recover from a failed request.
	pause time.Duration

	progress       func(share float64)
	sent, expected atomic.Int64 // requests
	failures       atomic.Int32 // since the last reply
	gaveUp         atomic.Pointer[error]
}

// Options say how to reach a cluster. Each may be left out.
type Options struct {
	Header  http.Header // goes with each request
	Timeout time.Duration
	TLS     *tls.Config
	// Progress hears the share of the requests that is done. It is called concurrently.
	Progress func(share float64)
}

// NewClient returns a client of the cluster at address.
func NewClient(address Address, o Options) *Client {
	c := &Client{address: address, header: o.Header, progress: o.Progress, pause: 500 * time.Millisecond}
	// A proxy may set a cookie, as for a sticky session, and expect it back.
	jar, _ := cookiejar.New(nil) // it never fails
	c.http = &http.Client{
		// A Transport of its own takes no proxy from the environment.
		Transport: &http.Transport{MaxIdleConnsPerHost: 4, TLSClientConfig: o.TLS},
		Timeout:   cmp.Or(o.Timeout, DefaultTimeout), CheckRedirect: c.checkRedirect, Jar: jar,
	}
	return c
}

// checkRedirect keeps requests, and the token on them, at the address given.
func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	switch base := c.address.base; {
	case next.URL.Scheme != base.Scheme || !strings.EqualFold(next.URL.Host, base.Host):
		return fmt.Errorf("it redirects to another address, %.200s, which is not followed; if that is Flink, import from there, "+
			"and if it is a login page, pass a token with --header, or a --cookie", public(next.URL))
	case len(via) > maxRedirects:
		return errors.New("it redirects in a loop")
	}
	return nil
}

// Get returns the reply to one of Flink's paths. It tries again after a failure that may pass.
func (c *Client) Get(ctx context.Context, path string) ([]byte, error) {
	defer c.countRequest()
	for try := 1; ; try++ {
		if err := c.gaveUp.Load(); err != nil {
			return nil, *err
		}
		body, f := c.try(ctx, path)
		switch {
		case f == nil:
			c.failures.Store(0)
			return body, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case f.mayPass && try < tries:
			if err := sleep(ctx, time.Duration(try)*c.pause); err != nil {
				return nil, err
			}
			continue
		}
		name, _, _ := strings.Cut(path, "?")
		err := fmt.Errorf("GET %s: %w", name, f)
		if f.means == nil && c.failures.Add(1) >= maxFailures {
			c.gaveUp.CompareAndSwap(nil, &err)
		}
		return nil, err
	}
}

func (c *Client) countRequest() {
	if sent, expected := c.sent.Add(1), c.expected.Load(); c.progress != nil && expected > 0 {
		c.progress(min(1, float64(sent)/float64(expected)))
	}
}

// failure is why a request gave no reply.
type failure struct {
	text    string
	mayPass bool
	means   error // one of dump's errors, if the server did answer the question
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.means }

func (c *Client) try(ctx context.Context, path string) ([]byte, *failure) {
	status, body, err := c.get(ctx, path)
	if err != nil {
		return nil, c.explain(err)
	}
	return body, refusal(status, body)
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
func (c *Client) explain(err error) *failure {
	// A server that has never answered is more likely at another address than busy.
	answered := c.sent.Load() > 0
	var timeout interface{ Timeout() bool }
	if errors.As(err, &timeout) && timeout.Timeout() {
		return &failure{text: fmt.Sprintf("it timed out after %s; check the address, or raise --timeout", units.Duration(c.http.Timeout)), mayPass: answered}
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return &failure{text: fmt.Sprintf("%v; to trust a private authority, name its file with --cacert", err)}
	case isNetwork && network.Op == "remote error": // a TLS alert
		return &failure{text: fmt.Sprintf("%v; if the server wants a client certificate, give one that it trusts with --cert and --key", err)}
	case errors.Is(err, io.ErrUnexpectedEOF):
		return &failure{text: "the reply is cut off", mayPass: true}
	}
	return &failure{text: err.Error(), mayPass: errors.Is(err, io.EOF) || isNetwork && (answered || network.Op != "dial")}
}

var checkpointingOff = regexp.MustCompile(`Checkpointing (is not|has not been) enabled`)

// refusal says why a reply is not the one that was asked for, if it is not.
func refusal(status int, body []byte) *failure {
	answer := strings.TrimSpace(fmt.Sprintf("the server answers %d %s", status, http.StatusText(status)))
	html := bytes.HasPrefix(bytes.TrimSpace(body), []byte("<"))
	if html {
		answer += " with an HTML page"
	}
	var flink struct{ Errors []string }
	busy := status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return &failure{text: answer + "; pass a valid token with --header 'Authorization: Bearer TOKEN', or a --cookie"}
	case status == http.StatusOK && html:
		return &failure{text: answer + ", not JSON; give the address of Flink's web UI, and if this is a login page, pass a token with --header, or a --cookie"}
	case status == http.StatusOK && !json.Valid(body):
		return &failure{text: "the reply is cut off, or is not JSON", mayPass: true}
	case status == http.StatusOK && complaint(body) != nil:
		return &failure{text: fmt.Sprintf("%s, but with the error %s; if a login has run out, pass a new token with --header, or a --cookie",
			answer, units.Quote(string(complaint(body)))), mayPass: true}
	case status == http.StatusOK:
		return nil
	case status == http.StatusNotFound && checkpointingOff.Match(body):
		return &failure{text: answer, means: dump.ErrNoCheckpointing}
	case status == http.StatusNotFound:
		return &failure{text: answer + "; give the address of Flink's web UI, with any proxy's path", means: dump.ErrAbsent}
	case json.Unmarshal(body, &flink) == nil && len(flink.Errors) > 0:
		return &failure{text: answer + ": " + units.Quote(flink.Errors[0]), mayPass: busy}
	}
	return &failure{text: answer + "; check that the JobManager is up", mayPass: busy}
}

// complaint finds the error that some gateways send with a status of 200. None of
// Flink's replies has such a field, and as a reply it would read as a job with nothing in it.
func complaint(body []byte) json.RawMessage {
	var reply struct{ Errors, Error, Message, Msg json.RawMessage }
	_ = json.Unmarshal(body, &reply) // a list has no fields
	for _, field := range []json.RawMessage{reply.Errors, reply.Error, reply.Message, reply.Msg} {
		if field != nil {
			return field
		}
	}
	return nil
}
