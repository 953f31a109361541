package rest

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

var (
	hasScheme   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)
	hostAndPort = regexp.MustCompile(`^([\w.-]+|\[[0-9a-fA-F:]+\]):\d+($|[/#?])`)
	// page is the part of a path that is Flink's own, after any proxy's prefix.
	page  = regexp.MustCompile(`(/jobs/[0-9a-fA-F]{32}(/.*)?|/jobs/overview|/jobs|/overview|/index\.html)?/*$`)
	jobID = regexp.MustCompile(`/jobs?/(?:[a-z]+/)?([0-9a-fA-F]{32})\b`)

	headerName = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
)

// IsAddress tells a URL, or a host and port, from a file's name.
func IsAddress(text string) bool {
	text = strings.TrimSpace(text)
	return hasScheme.MatchString(text) || hostAndPort.MatchString(text)
}

// Address is where a cluster's REST API is.
type Address struct {
	base url.URL
	// Job is the job that the URL shows, if it shows one.
	Job string
}

// ParseAddress reads the API's root, one of its job's paths, or a page of the web UI.
func ParseAddress(text string) (Address, error) {
	if text = strings.TrimSpace(text); !hasScheme.MatchString(text) {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" { // err would quote any password
		return Address{}, errors.New("the address is not a URL; write it as http://HOST:8081")
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return Address{}, fmt.Errorf("the address begins with %s://; use http:// or https://, or a dump's path", u.Scheme)
	}
	var a Address
	for _, part := range []string{u.Path, u.Fragment} {
		if found := jobID.FindStringSubmatch(part); found != nil {
			a.Job = strings.ToLower(found[1])
		}
	}
	if u.Fragment == "" { // with one, the path is the web UI's root, whatever it is called
		u.Path = page.ReplaceAllString(u.Path, "")
	}
	u.Path = strings.TrimRight(strings.TrimSuffix(u.Path, "/index.html"), "/")
	u.RawPath, u.Fragment = strings.TrimRight(u.RawPath, "/"), ""
	a.base = *u
	return a, nil
}

// String leaves out the user, the password and the query, which may be secret.
func (a Address) String() string { return public(&a.base) }

func public(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// of returns the URL of one of Flink's paths. A proxy's query stays on it.
func (a Address) of(path string) string {
	path, query, _ := strings.Cut(path, "?")
	u := a.base
	u.Path, u.RawPath = u.Path+path, u.EscapedPath()+path
	u.RawQuery = strings.Trim(u.RawQuery+"&"+query, "&")
	return u.String()
}

// ParseHeaders reads lines such as "Authorization: Bearer TOKEN". Its errors do
// not quote them.
func ParseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, value, ok := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch {
		case !ok || !headerName.MatchString(name):
			return nil, errors.New("--header takes a name, a colon and a value, as in 'Authorization: Bearer TOKEN'")
		case value == "" || hasControl(value):
			return nil, fmt.Errorf("--header %s needs a value, on one line", name)
		}
		header.Add(name, value)
	}
	return header, nil
}
